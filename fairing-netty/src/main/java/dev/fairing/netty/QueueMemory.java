package dev.fairing.netty;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the bytes that the waiting requests of one server hold: their heads, and as much of their bodies as has been read
 * before a resource asked for it. Any thread may call it.
 *
 * <p>Half of the limit may be reserved for reading bodies ahead. A body that gets no such room stays with its client until
 * the resource reads it. At the whole limit, requests are refused.
 */
final class QueueMemory {
    private final long limit;
    private final AtomicLong used = new AtomicLong();

    QueueMemory(long limit) {
        this.limit = limit;
    }

    boolean isFull() {
        return used.get() >= limit;
    }

    /** Counts bytes that may come later, if there is room for reading ahead. */
    boolean reserve(long bytes) {
        boolean fits = used.addAndGet(bytes) <= limit / 2;
        if (!fits) {
            release(bytes);
        }
        return fits;
    }

    /** Counts bytes that are held already. */
    void add(long bytes) {
        used.addAndGet(bytes);
    }

    void release(long bytes) {
        used.addAndGet(-bytes);
    }
}
