package dev.fairing.cache.routes;

import static java.util.Objects.requireNonNull;

import dev.fairing.content.coding.Coding;
import dev.fairing.content.stored.Compressor;
import dev.fairing.content.stored.Representations;
import dev.fairing.content.stored.Representations.Variant;
import dev.fairing.core.engine.EngineOutput;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How stored bytes answer one request, once its response filters have run: in which coding, with which tag, or as a 304. */
final class Delivery {
    /** The coding that the host would have given the reply, or null. */
    final @Nullable Coding coding;

    private final ContainerResponseContext reply;

    /** False if something may yet rewrite the body. It then gets the plain bytes, and no tag of ours would be true. */
    private final boolean isFinal;

    private final @Nullable Compressor compressor;

    Delivery(ContainerResponseContext reply, RequestFacts facts, int plainLength) {
        this.reply = reply;
        this.isFinal = reply.getStatus() == 200
                && !reply.getHeaders().containsKey(HttpHeaders.CONTENT_ENCODING)
                && reply.getEntityStream() instanceof EngineOutput
                && facts.sendsBodyAsWritten();
        this.compressor =
                reply.getEntityStream() instanceof Compressor inner && inner.codingOf(reply, plainLength) != null
                        ? inner
                        : facts.compressor();
        this.coding = isFinal && compressor != null ? compressor.codingOf(reply, plainLength) : null;
    }

    /**
     * Gives the reply its headers.
     *
     * @param stored in {@link #coding}
     * @return the body, or null if the reply has become a 304
     */
    @Nullable
    StreamingOutput apply(Variant stored, @Nullable String ifNoneMatch) {
        if (!isFinal) {
            return stored.source().part(0, stored.length());
        }
        // Clients send the application's own tag back with their writes, so it stays.
        String ownTag = reply.getHeaderString(HttpHeaders.ETAG);
        Variant tagged =
                ownTag == null ? stored : new Variant(coding, withoutQuotes(ownTag), stored.length(), stored.source());
        Response answer = new Representations(MediaType.APPLICATION_OCTET_STREAM, null, null, List.of(tagged))
                .replyTo(name -> name.equals(HttpHeaders.IF_NONE_MATCH) ? ifNoneMatch : null);

        MultivaluedMap<String, Object> headers = reply.getHeaders();
        if (ownTag == null) {
            copy(HttpHeaders.ETAG, answer);
        } else if (coding != null) {
            headers.putSingle(HttpHeaders.ETAG, requireNonNull(compressor).mark(ownTag, coding));
        }
        if (answer.getEntity() instanceof StreamingOutput body) {
            copy(HttpHeaders.CONTENT_ENCODING, answer);
            copy(HttpHeaders.CONTENT_LENGTH, answer);
            return body;
        }
        reply.setStatus(answer.getStatus());
        reply.setEntity(null);
        headers.remove(HttpHeaders.CONTENT_TYPE);
        headers.remove(HttpHeaders.CONTENT_LENGTH);
        return null;
    }

    private static String withoutQuotes(String tag) {
        return tag.substring(tag.startsWith("W/") ? 2 : 0).replace("\"", "");
    }

    private void copy(String header, Response from) {
        Object value = from.getHeaders().getFirst(header);
        if (value != null) {
            reply.getHeaders().putSingle(header, value);
        }
    }
}
