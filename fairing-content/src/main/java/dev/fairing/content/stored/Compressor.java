package dev.fairing.content.stored;

import dev.fairing.content.coding.Coding;
import jakarta.ws.rs.container.ContainerResponseContext;
import org.jspecify.annotations.Nullable;

/** What compresses replies on their way out. The reply cache asks it, so that it compresses in just the same cases. */
public interface Compressor {
    /** The coding that a reply would get if it had this length, or null if it would be left alone. */
    @Nullable
    Coding codingOf(ContainerResponseContext reply, long length);

    /** What it would make of the application's own entity tag. It takes its mark off the tags of a request again. */
    String mark(String tag, Coding coding);
}
