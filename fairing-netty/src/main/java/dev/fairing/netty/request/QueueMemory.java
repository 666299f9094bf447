package dev.fairing.netty.request;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the bytes that the waiting requests of one server hold: their heads, and as much of their bodies as has been read
 * before a resource asked for it. Any thread may call it.
 *
 * <p>Half of the limit may be reserved for reading bodies ahead. A body that gets no such room stays with its client until
 * the resource reads it. At the whole limit, requests are refused.
 */
public final class QueueMemory {
    /** Roughly what the objects of a request take on any lane, and those of each header. */
    private static final int REQUEST_BYTES = 2048;

    private static final int HEADER_BYTES = 160;

    private final long limit;
    private final AtomicLong used = new AtomicLong();

    public QueueMemory(long limit) {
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

    /** Counts the head of a request that waits for its first thread. */
    Share addHead(RequestHead head, int headBytes) {
        return new Share(REQUEST_BYTES + 2 * headBytes + HEADER_BYTES * head.headers.size());
    }

    /** Bytes that are counted until the first call of {@link #giveBack}. */
    final class Share {
        private final AtomicInteger bytes;

        private Share(int count) {
            bytes = new AtomicInteger(count);
            add(count);
        }

        void giveBack() {
            if (bytes.get() != 0) {
                release(bytes.getAndSet(0));
            }
        }
    }
}
