package dev.fairing.core.engine;

import dev.fairing.core.exchange.ResponseHead;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.Closeable;
import java.io.IOException;

/** A reply before it is written, as its host keeps it. The engine calls these methods in their order here. */
public interface Reply {
    /** What response filters get. The engine gives it its entity stream. */
    ContainerResponseContext context();

    /** How much of the entity is held back, so that it can go out with a length or be replaced by an error. */
    int heldBytes();

    /** What {@link #writeEntity} throws when the entity's writer throws this. */
    default RuntimeException asThrownByWriter(RuntimeException failure) {
        return failure;
    }

    /** Adds what response filters may expect to find, such as the media type. */
    void complete();

    /** How often the context has been asked for its entity, or for that entity's class or type. */
    int entityReads();

    /** The response filters have run, or one of them has thrown. */
    default void filtered() {}

    /** No writer will be called for the entity. */
    default void skipWriter() {}

    /** Lets the host end the exchange its own way. Returns whether it has, or will. */
    default boolean sendItself() throws IOException {
        return false;
    }

    /** Whether a flush by the entity's writer commits the reply. */
    boolean flushCommits();

    /** Writes the entity, through the writer interceptors, to the context's entity stream. */
    void writeEntity() throws IOException;

    /** Takes the place of {@link #writeEntity}, for bytes that a writer has made before. */
    default void writeSerialized(StreamingOutput body) throws IOException {
        body.write(context().getEntityStream());
    }

    /** Whether the entity goes on writing from other threads. The host then closes {@code end} when it is done. */
    default boolean continuesLater(Closeable end) throws IOException {
        return false;
    }

    /** Asked only when it is sent, as a writer may change headers until then. */
    ResponseHead head();
}
