package dev.fairing.views.document;

import dev.fairing.content.coding.Coding;
import dev.fairing.content.stored.Bodies;
import dev.fairing.content.stored.EntityTags;
import dev.fairing.content.stored.Representations;
import dev.fairing.content.stored.Representations.Variant;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON text, ready to send in each coding. Its tag comes from its content, so all servers agree on it. */
public final class Packed {
    private static final int MIN_COMPRESSED = 256;
    /** About what the objects around a variant's bytes take. */
    private static final int OVERHEAD = 300;

    final String tag;
    final long weight;
    private final ByteBuffer plain;
    private final List<Variant> variants = new ArrayList<>();
    private @Nullable ByteBuffer gzip;

    Packed(byte[] json) {
        plain = add(null, json);
        tag = variants.get(0).tag();
        for (Coding coding : json.length < MIN_COMPRESSED ? List.<Coding>of() : Coding.available()) {
            ByteBuffer held = add(coding, coding.encode(json, Coding.Effort.EACH_UPDATE));
            gzip = coding == Coding.GZIP ? held : gzip;
        }
        weight = variants.stream()
                .mapToLong(variant -> variant.length() + OVERHEAD)
                .sum();
    }

    private ByteBuffer add(@Nullable Coding coding, byte[] bytes) {
        ByteBuffer held = Bodies.hold(bytes);
        variants.add(Variant.inMemory(coding, held));
        return held;
    }

    public Response replyTo(HttpHeaders request) {
        return new Representations(MediaType.APPLICATION_JSON, "no-cache", null, variants)
                .replyTo(request::getHeaderString);
    }

    /** Whether an If-Match or If-None-Match names this text, in any of its codings. */
    boolean isListedIn(String header, boolean weakToo) {
        return variants.stream().anyMatch(variant -> EntityTags.lists(header, '"' + variant.tag() + '"', weakToo));
    }

    public byte[] json() {
        return copyOf(plain);
    }

    public byte[] gzip() {
        return gzip == null ? Coding.GZIP.encode(json(), Coding.Effort.EACH_UPDATE) : copyOf(gzip);
    }

    private static byte[] copyOf(ByteBuffer held) {
        byte[] bytes = new byte[held.remaining()];
        held.get(0, bytes);
        return bytes;
    }
}
