package dev.fairing.cache.routes;

import dev.fairing.content.coding.Coding;
import dev.fairing.content.coding.WholeGzip;
import dev.fairing.content.stored.Representations.Variant;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One reply as the method and its writer have made it. Any thread may use it. */
final class StoredReply {
    // About what the objects around the bytes take, including the cache's own.
    private static final int REPLY_OVERHEAD = 600;
    private static final int PART_OVERHEAD = 250;

    final Lookup madeFor;

    /** The type that the writer was given, which a response filter may have chosen. */
    final @Nullable MediaType writtenAs;

    final Variant plain;

    private final List<Map.Entry<String, Object>> headers;
    private final byte[] bytes;
    private final Map<Coding, Variant> coded = new ConcurrentHashMap<>(2);
    private final AtomicInteger weight;

    /** @param headers as they were before the response filters, which run again for each hit */
    StoredReply(Lookup madeFor, List<Map.Entry<String, Object>> headers, @Nullable MediaType writtenAs, byte[] bytes) {
        this.madeFor = madeFor;
        this.headers = headers;
        this.writtenAs = writtenAs;
        this.bytes = bytes;
        this.plain = Variant.inMemory(null, ByteBuffer.wrap(bytes));
        int sum = REPLY_OVERHEAD + PART_OVERHEAD + bytes.length;
        for (Map.Entry<String, Object> header : headers) {
            sum += PART_OVERHEAD
                    + (header.getValue() instanceof MediaType
                            ? 0
                            : header.getValue().toString().length());
        }
        this.weight = new AtomicInteger(sum);
    }

    /** What the method would have returned, with something else in the place of its entity. */
    Response asResult(Object standIn) {
        Response.ResponseBuilder result = Response.ok(standIn);
        headers.forEach(header -> result.header(header.getKey(), header.getValue()));
        return result.build();
    }

    boolean has(Coding coding) {
        return coded.containsKey(coding);
    }

    /** The first request that wants a coding compresses the bytes, and any other waits for that. */
    Variant in(Coding coding) {
        return coded.computeIfAbsent(coding, unused -> {
            byte[] packed = coding == Coding.GZIP && WholeGzip.isAvailable()
                    ? WholeGzip.compress(bytes, 0, bytes.length)
                    : coding.encode(bytes, Coding.Effort.EACH_REPLY);
            weight.addAndGet(PART_OVERHEAD + packed.length);
            return Variant.inMemory(coding, ByteBuffer.wrap(packed));
        });
    }

    /** The bytes of the heap that it holds. */
    int weight() {
        return weight.get();
    }
}
