package dev.fairing.content.stored;

import static java.util.Objects.requireNonNull;

import dev.fairing.content.coding.AcceptedCodings;
import dev.fairing.content.coding.Coding;
import dev.fairing.core.exchange.ErrorReplies;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.RuntimeDelegate;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One document in its stored codings. It answers a GET or HEAD with the one that the client prefers, minding validators
 * and ranges. Assets, views and the reply cache all reply through it.
 *
 * @param variants the plain one among them, or just one that the caller has chosen for the request
 */
public record Representations(
        String mediaType,
        @Nullable String cacheControl,
        @Nullable Instant modified,
        List<Variant> variants) {
    /** Dropwizard's gzip handler compresses even a 206, after it was cut, unless the reply names a coding. */
    private static final boolean BEHIND_JETTY =
            RuntimeDelegate.getInstance().getClass().getName().startsWith("org.glassfish.");

    /** The coding is null for plain bytes. The tag has no quotes, and differs wherever the bytes do. */
    public record Variant(@Nullable Coding coding, String tag, long length, Bodies.Source source) {
        /** Its tag is a hash of the bytes, so all servers agree on it. Two versions of a library may pack one text differently. */
        public static Variant inMemory(@Nullable Coding coding, ByteBuffer bytes) {
            MessageDigest digest = Sha256.create();
            digest.update(bytes.duplicate());
            String hash = HexFormat.of().formatHex(digest.digest(), 0, 16);
            return new Variant(
                    coding,
                    coding == null ? hash : hash + coding.extension(),
                    bytes.remaining(),
                    Bodies.inMemory(bytes));
        }
    }

    /** The headers of a request. */
    public interface Asked {
        /** Its lines as one list, or null if there are none. */
        @Nullable
        String header(String name);
    }

    public Response replyTo(Asked request) {
        AcceptedCodings accepted = new AcceptedCodings(request.header(HttpHeaders.ACCEPT_ENCODING));
        Variant variant = choose(accepted);
        Validators validators = new Validators('"' + variant.tag + '"', modified);
        if (validators.fail(request)) {
            return refusal(412, "The precondition does not hold").build();
        }
        if (validators.unchanged(request)) {
            return cacheable(304, validators).build();
        }
        String asked = request.header("Range");
        Range range = asked != null && validators.allowRange(request, variants.size() == 1)
                ? Range.of(asked, variant.length)
                : null;
        if (range != null && range.length() == 0) {
            return refusal(416, "The range starts past the end")
                    .header("Content-Range", "bytes */" + variant.length)
                    .build();
        }
        Response.ResponseBuilder reply =
                cacheable(range == null ? 200 : 206, validators).type(mediaType).header("Accept-Ranges", "bytes");
        if (modified != null) {
            reply.lastModified(Date.from(modified));
        }
        if (variant.coding != null) {
            reply.header(HttpHeaders.CONTENT_ENCODING, variant.coding.token());
        } else if (range != null && BEHIND_JETTY && accepted.allows(Coding.GZIP)) {
            reply.header(HttpHeaders.CONTENT_ENCODING, "identity");
        }
        Range part = range == null ? new Range(0, variant.length) : range;
        if (range != null) {
            reply.header(
                    "Content-Range",
                    "bytes " + part.offset() + "-" + (part.offset() + part.length() - 1) + "/" + variant.length);
        }
        return reply.header(HttpHeaders.CONTENT_LENGTH, part.length())
                .entity(variant.source.part(part.offset(), part.length()))
                .build();
    }

    /** The coding with the highest weight, and among equals the smallest (RFC 9110, 12.5.3). */
    private Variant choose(AcceptedCodings accepted) {
        if (variants.size() == 1) {
            return variants.get(0);
        }
        Variant plain = null;
        Variant coded = null;
        double highest = 0;
        for (Variant variant : variants) {
            if (variant.coding == null) {
                plain = variant;
            } else if (accepted.allows(variant.coding)) {
                double weight = accepted.weightOf(variant.coding);
                if (coded == null || weight > highest || (weight == highest && variant.length < coded.length)) {
                    coded = variant;
                    highest = weight;
                }
            }
        }
        requireNonNull(plain);
        return coded != null && (coded.length < plain.length || accepted.prefersToPlain(requireNonNull(coded.coding)))
                ? coded
                : plain;
    }

    private Response.ResponseBuilder cacheable(int status, Validators validators) {
        return Response.status(status)
                .header(HttpHeaders.ETAG, validators.tag())
                .header(HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING)
                .header(HttpHeaders.CACHE_CONTROL, cacheControl);
    }

    /** With an entity, since a container's error page would drop the headers. */
    private static Response.ResponseBuilder refusal(int status, String message) {
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON_TYPE)
                .header(HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING)
                .entity(ErrorReplies.body(status, message));
    }
}
