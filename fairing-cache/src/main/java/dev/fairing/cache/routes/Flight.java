package dev.fairing.cache.routes;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** A call of the method that is under way, and for whose reply other requests with the same key wait. */
final class Flight {
    final Lookup lookup;

    private final long deadlineNanos;
    private final CountDownLatch landed = new CountDownLatch(1);
    private volatile @Nullable StoredReply reply;

    /** @param patienceNanos how long it may take before it counts as hung */
    Flight(Lookup lookup, long patienceNanos) {
        this.lookup = lookup;
        this.deadlineNanos = System.nanoTime() + patienceNanos;
    }

    boolean isOverdue() {
        return System.nanoTime() - deadlineNanos >= 0;
    }

    /** @param kept null if the call has failed, or its reply is not for others */
    void land(@Nullable StoredReply kept) {
        reply = kept;
        landed.countDown();
    }

    /** Null if it gives no reply in time. */
    @Nullable
    StoredReply await() {
        try {
            return landed.await(deadlineNanos - System.nanoTime(), NANOSECONDS) ? reply : null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        }
    }
}
