package dev.fairing.netty.accesslog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.core.exchange.FinishedExchange;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A locked double buffer between many producers and one writer. Producers fill one batch while the writer empties the
 * other, and the writer swaps them.
 *
 * <p>Every line is either handed to the writer once or counted as dropped. A batch holds less than its size plus one
 * line. The lock guards every field that changes, and the format's caches.
 */
final class LineQueue {
    /** Half of the 100 ms within which a line is promised to reach the sink. */
    private static final long GATHER_NANOS = MILLISECONDS.toNanos(50);

    /** How often a writer with no lines wakes, to warn of those that were dropped earlier. */
    private static final long IDLE_NANOS = SECONDS.toNanos(5);

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition room = lock.newCondition();
    private final Condition work = lock.newCondition();
    private final AtomicLong dropped = new AtomicLong();
    private final long origin = System.nanoTime();
    private final LineFormat format;
    private final InstantSource clock;
    private final int fullSize;
    private final int wakeSize;

    private Batch filling;
    private Batch draining;
    private int waiting;
    private boolean writerIsIdle;
    private boolean closed;
    private volatile boolean abandoned;

    /** When producers stop waiting for room, in nanoseconds from the origin. */
    private long deadline;

    LineQueue(LineFormat format, InstantSource clock, ZoneId zone, int size, boolean dropWhenFull) {
        this.format = format;
        this.clock = clock;
        fullSize = size;
        wakeSize = (size + 1) / 2;
        filling = new Batch(size, zone);
        draining = new Batch(size, zone);
        deadline = dropWhenFull ? 0 : Long.MAX_VALUE;
    }

    void add(FinishedExchange exchange) {
        lock.lock();
        try {
            if (closed) {
                dropped.incrementAndGet();
                return;
            }
            if (filling.size() >= fullSize && !awaitRoomOrDrop()) {
                return;
            }
            int before = filling.size();
            // The clock is read under the lock so that lines are in order of time, and midnight falls between two.
            filling.add(format, exchange, clock.millis());
            grewFrom(before);
        } catch (RuntimeException | Error e) {
            dropped.incrementAndGet();
            throw e;
        } finally {
            lock.unlock();
        }
    }

    /** Never waits, so only a caller that minds {@link #hasRoom} keeps the batch bounded. */
    void add(byte[] line) {
        lock.lock();
        try {
            int before = filling.size();
            filling.add(line, clock.millis());
            grewFrom(before);
        } finally {
            lock.unlock();
        }
    }

    boolean hasRoom() {
        lock.lock();
        try {
            return filling.size() < fullSize;
        } finally {
            lock.unlock();
        }
    }

    private void grewFrom(int before) {
        if (writerIsIdle || (before < wakeSize && filling.size() >= wakeSize)) {
            writerIsIdle = false;
            work.signal();
        }
    }

    /**
     * Takes back the writer's last batch and gives it the next, which may be empty. Returns null when no line will ever
     * come again.
     */
    @Nullable
    Batch next() throws InterruptedException {
        lock.lock();
        try {
            if (draining.size() == 0 && filling.size() == 0 && !closed) {
                // Nothing has come for a whole period of gathering, so the next line starts the next one.
                writerIsIdle = true;
                long idle = IDLE_NANOS;
                while (idle > 0 && filling.size() == 0 && !closed) {
                    idle = work.awaitNanos(idle);
                }
                writerIsIdle = false;
            }
            draining.clear();
            long left = GATHER_NANOS;
            while (left > 0 && filling.size() < wakeSize && (!closed || waiting > 0)) {
                left = work.awaitNanos(left);
            }
            if (abandoned || (closed && waiting == 0 && filling.size() == 0)) {
                return null;
            }
            Batch ready = filling;
            filling = draining;
            draining = ready;
            room.signalAll();
            return ready;
        } finally {
            lock.unlock();
        }
    }

    void stopWaitingAfter(Duration patience) {
        long nanos = Math.max(0, NANOSECONDS.convert(patience));
        lock.lock();
        try {
            long now = now();
            if (nanos < deadline - now) {
                deadline = now + nanos;
                room.signalAll();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Refuses new lines. Those already waiting for room still get it. */
    void close() {
        lock.lock();
        try {
            closed = true;
            work.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Gives up, once, on a closed queue: counts every line that is unwritten or waiting, and frees the producers. */
    void abandon() {
        lock.lock();
        try {
            abandoned = true;
            dropped.addAndGet((long) draining.unsettledLines() + filling.unsettledLines() + waiting);
            room.signalAll();
        } finally {
            lock.unlock();
        }
    }

    boolean isAbandoned() {
        return abandoned;
    }

    /** Counts the lines of the writer's batch that it took up to this offset but cannot vouch for. */
    void dropUpTo(int offset) {
        lock.lock();
        try {
            if (!abandoned) {
                dropped.addAndGet(draining.unsettledLinesBefore(offset));
                draining.settle(offset);
            }
        } finally {
            lock.unlock();
        }
    }

    long dropped() {
        return dropped.get();
    }

    /** An interrupt does not end the wait, since the line would be lost; the thread gets its flag back afterwards. */
    private boolean awaitRoomOrDrop() {
        boolean interrupted = false;
        waiting++;
        while (filling.size() >= fullSize && !abandoned && now() < deadline) {
            try {
                room.await(deadline - now(), NANOSECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        waiting--;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (abandoned) {
            // abandon() has counted this line already.
            return false;
        }
        if (filling.size() >= fullSize) {
            dropped.incrementAndGet();
            return false;
        }
        return true;
    }

    private long now() {
        return System.nanoTime() - origin;
    }
}
