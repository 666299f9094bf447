package dev.fairing.testkit.cache;

import java.util.function.LongSupplier;

/** Starts servers of one host, with gzip for replies of 1,024 bytes or more. */
public interface CachingHost {
    /** A running server. */
    record Server(int port, int adminPort, Runnable stop) implements AutoCloseable {
        @Override
        public void close() {
            stop.run();
        }
    }

    /**
     * Starts a server.
     *
     * @param flag as {@code -Dfairing.cache} would give it
     * @param size as {@code -Dfairing.cacheSize} would give it
     */
    Server start(String flag, String size, LongSupplier clock, Object... components);

    /** Calls the public API. */
    void drop(Class<?> resource);
}
