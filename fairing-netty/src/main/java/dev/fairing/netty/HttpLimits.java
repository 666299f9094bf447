package dev.fairing.netty;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a client may send, and how long it may take. A host starts from the defaults, checks its users' values and sets
 * them. A server takes a copy.
 */
public final class HttpLimits {
    /** The period over which {@link #maxResets} counts. */
    public static final int RESET_WINDOW_SECONDS = 30;

    /** In bytes; past it the answer is 414. In HTTP/2 it holds for the path and query. */
    public int maxRequestLine = 8 * 1024;

    /** In bytes, all together; past it the answer is 431. */
    public int maxHeaders = 16 * 1024;

    /** Past it, a connection's first request gets 503. */
    public int maxConnections = 100_000;

    /** HTTP/1.1 requests that wait for their turn on one connection. The next gets 429, which closes it. */
    public int maxPipelinedRequests = 4096;

    /** On one HTTP/2 connection. One more is refused, and the client may try it again. */
    public int maxConcurrentStreams = 256;

    /** Streams that a client may reset, or make the server reset, in 30 seconds before its connection is closed. */
    public int maxResets = 1000;

    /** The bytes that requests may hold while they wait for a worker. Past it the answer is 503. */
    public long maxQueuedBytes = Runtime.getRuntime().maxMemory() / 8;

    /** How long a connection may have no request. */
    public Duration idleTimeout = Duration.ofSeconds(30);

    /** How long a TLS handshake may take, and a request's head from its first byte. Null for the idle timeout. */
    public @Nullable Duration headerTimeout;

    /** How long a request body may pause, or by how much it may fall behind its rate. Null for the idle timeout. */
    public @Nullable Duration bodyTimeout;

    /** In bytes a second. With 0 any byte is enough. */
    public long minBodyRate = 100;

    /** How long a client may read none of a reply. Null for the idle timeout. */
    public @Nullable Duration writeTimeout;

    /** The limits as a server reads them. */
    public record Fixed(
            int maxRequestLine,
            int maxHeaders,
            int maxConnections,
            int maxPipelinedRequests,
            int maxConcurrentStreams,
            int maxResets,
            long maxQueuedBytes,
            long idleNanos,
            long headerNanos,
            long bodyNanos,
            long minBodyRate,
            long writeNanos) {
        public long shortestNanos() {
            return Math.min(Math.min(idleNanos, headerNanos), Math.min(bodyNanos, writeNanos));
        }
    }

    public Fixed fixed() {
        return new Fixed(
                maxRequestLine,
                maxHeaders,
                maxConnections,
                maxPipelinedRequests,
                maxConcurrentStreams,
                maxResets,
                maxQueuedBytes,
                nanos(idleTimeout),
                nanos(headerTimeout),
                nanos(bodyTimeout),
                minBodyRate,
                nanos(writeTimeout));
    }

    private long nanos(@Nullable Duration timeout) {
        return nanosOf(timeout == null ? idleTimeout : timeout);
    }

    /** A century at most, so that adding it to a reading of the clock cannot overflow. Zero means no timeout. */
    static long nanosOf(Duration timeout) {
        long century = TimeUnit.DAYS.toNanos(36_500);
        long nanos = TimeUnit.NANOSECONDS.convert(timeout);
        return nanos <= 0 ? century : Math.min(nanos, century);
    }
}
