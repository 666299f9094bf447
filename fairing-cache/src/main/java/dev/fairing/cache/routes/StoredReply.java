package dev.fairing.cache.routes;

import dev.fairing.content.coding.Coding;
import dev.fairing.content.coding.WholeGzip;
import dev.fairing.content.stored.Representations.Variant;
import dev.fairing.core.memory.BodyBuffer;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One reply as the method and its writer have made it. Any thread may use it.
 *
 * <p>It starts with only the coding that its first request wanted, and most replies never need another. So the plain bytes
 * of a compressed reply take no memory, and the collector does not have to copy them.
 */
final class StoredReply {
    // About what the objects around the bytes take, including the cache's own.
    private static final int REPLY_OVERHEAD = 600;
    private static final int PART_OVERHEAD = 250;

    final Lookup madeFor;

    /** The type that the writer was given, which a response filter may have chosen. */
    final @Nullable MediaType writtenAs;

    final int plainLength;

    private final List<Map.Entry<String, Object>> headers;
    private final @Nullable Coding firstCoding;
    private final byte[] firstBytes;

    /** The plain one has the empty key. */
    private final Map<Optional<Coding>, Variant> variants = new ConcurrentHashMap<>(2);

    private final AtomicInteger weight = new AtomicInteger(REPLY_OVERHEAD);

    /**
     * @param headers as they were before the response filters, which run again for each hit
     * @param plain is not kept, so the caller may use it again
     * @param coding null for plain bytes
     */
    StoredReply(
            Lookup madeFor,
            List<Map.Entry<String, Object>> headers,
            @Nullable MediaType writtenAs,
            BodyBuffer plain,
            @Nullable Coding coding) {
        this.madeFor = madeFor;
        this.headers = headers;
        this.writtenAs = writtenAs;
        this.plainLength = plain.size();
        this.firstCoding = coding;
        this.firstBytes = encode(plain.array(), coding);
        variants.put(Optional.ofNullable(coding), variantOf(firstBytes, coding));
        headers.forEach(header -> weight.addAndGet(PART_OVERHEAD
                + (header.getValue() instanceof MediaType
                        ? 0
                        : header.getValue().toString().length())));
    }

    /** What the method would have returned, with something else in the place of its entity. */
    Response asResult(Object standIn) {
        Response.ResponseBuilder result = Response.ok(standIn);
        headers.forEach(header -> result.header(header.getKey(), HeaderValues.copyOf(header.getValue())));
        return result.build();
    }

    boolean has(@Nullable Coding coding) {
        return variants.containsKey(Optional.ofNullable(coding));
    }

    /** The first request that wants a coding makes it, and any other waits for that. */
    Variant in(@Nullable Coding coding) {
        return variants.computeIfAbsent(
                Optional.ofNullable(coding), unused -> variantOf(encode(plainBytes(), coding), coding));
    }

    private byte[] plainBytes() {
        if (firstCoding == null) {
            return firstBytes;
        }
        try (InputStream in = firstCoding.decoder(new ByteArrayInputStream(firstBytes))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] encode(byte[] plain, @Nullable Coding coding) {
        if (coding == Coding.GZIP && WholeGzip.isAvailable()) {
            return WholeGzip.compress(plain, 0, plainLength);
        }
        byte[] exact = Arrays.copyOf(plain, plainLength);
        return coding == null ? exact : coding.encode(exact, Coding.Effort.EACH_REPLY);
    }

    private Variant variantOf(byte[] bytes, @Nullable Coding coding) {
        weight.addAndGet(PART_OVERHEAD + bytes.length);
        return Variant.inMemory(coding, ByteBuffer.wrap(bytes));
    }

    /** The bytes of the heap that it holds. */
    int weight() {
        return weight.get();
    }
}
