package dev.fairing.cache.routes;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A resource class with cached methods, and the writes to it.
 *
 * <p>A reply is current only while no write is running, and only if its request began after the last drop. So a reply
 * that was computed from older data is never served, even if it is stored after the drop.
 */
final class CachedClass {
    final Class<?> type;
    final List<CachedRoute> routes = new CopyOnWriteArrayList<>();

    private final AtomicInteger runningWrites = new AtomicInteger();
    private final AtomicLong droppedNanos = new AtomicLong(System.nanoTime());

    CachedClass(Class<?> type) {
        this.type = type;
    }

    boolean isNamed(String name) {
        return name.strip().equals(type.getSimpleName()) || name.strip().equals(type.getName());
    }

    /** A write drops before it ends, so the two are read in the other order. */
    boolean isUnchangedSince(long nanos) {
        return runningWrites.get() == 0 && nanos - droppedNanos.get() > 0;
    }

    void writeBegun() {
        runningWrites.incrementAndGet();
    }

    void writeEnded() {
        runningWrites.decrementAndGet();
    }

    void drop() {
        droppedNanos.accumulateAndGet(System.nanoTime(), (last, now) -> now - last > 0 ? now : last);
        routes.forEach(route -> route.replies.clear());
    }
}
