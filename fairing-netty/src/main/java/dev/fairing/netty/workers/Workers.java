package dev.fairing.netty.workers;

import java.time.Duration;

/** The threads on which code may block. Submitting and waking are apart, so that one wake-up can serve many jobs. */
public interface Workers {
    /**
     * Platform threads, made as they are needed.
     *
     * @param maxQueued how many jobs may wait while all threads are busy
     */
    static Workers relay(String name, int maxThreads, int maxQueued) {
        return relay(name, 0, maxThreads, maxQueued, Duration.ofMinutes(1));
    }

    /** The same, where a thread ends after {@code idleTimeout} without a job, unless only {@code minThreads} are left. */
    static Workers relay(String name, int minThreads, int maxThreads, int maxQueued, Duration idleTimeout) {
        return new RelayWorkers(name, minThreads, maxThreads, maxQueued, idleTimeout);
    }

    /**
     * A virtual thread for each job, of which {@code maxThreads} run at once.
     *
     * @throws IllegalStateException before JDK 21
     */
    static Workers virtual(int maxThreads, int maxQueued) {
        return new VirtualWorkers(maxThreads, maxQueued);
    }

    /** Takes a job unless the limit is reached. It may not start until {@link #wake}. */
    boolean offer(Runnable job);

    /** Sees to it that all jobs offered so far will start. */
    void wake();

    /** Takes a job whatever the length of the queue, as it belongs to a request that was admitted. */
    void execute(Runnable job);

    /** Jobs that are running. */
    int busy();

    /** How many jobs can run at once. */
    int limit();

    /** The platform threads that exist, whether busy or idle. */
    int threads();

    /** Jobs that wait for a thread. */
    int queued();

    /** Those of the queued jobs for which no thread is left. The others only wait for a thread to wake. */
    default int waiting() {
        return Math.max(0, busy() + queued() - limit());
    }

    /** Whether a job may do an event loop's work, since no other job is waiting for its thread. */
    default boolean canSpareTime() {
        return false;
    }

    /** Lets jobs finish for this long, then interrupts those that still run, and waits as long again. */
    void stop(Duration patience);
}
