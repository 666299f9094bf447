package dev.fairing.netty.workers;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** A virtual thread for each job, with a bound on how many run. Fairing is built for JDK 17, hence the reflection. */
final class VirtualWorkers implements Workers {
    private final ExecutorService threads;
    private final int maxRunning;
    private final int maxQueued;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private int running;

    VirtualWorkers(int maxRunning, int maxQueued) {
        this.maxRunning = maxRunning;
        this.maxQueued = maxQueued;
        try {
            threads = (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "Virtual threads need JDK 21 or later, and this is JDK "
                            + Runtime.version().feature() + ". Run on a later JDK, or turn virtualThreads off",
                    e);
        }
    }

    @Override
    public boolean offer(Runnable job) {
        return take(job, maxQueued);
    }

    @Override
    public void execute(Runnable job) {
        take(job, Integer.MAX_VALUE);
    }

    private boolean take(Runnable job, int longestQueue) {
        synchronized (this) {
            if (running >= maxRunning) {
                return waiting.size() < longestQueue && waiting.add(job);
            }
            running++;
        }
        return start(job);
    }

    private boolean start(Runnable job) {
        try {
            threads.execute(() -> {
                try {
                    job.run();
                } finally {
                    startNext();
                }
            });
            return true;
        } catch (RejectedExecutionException stopped) {
            synchronized (this) {
                running--;
            }
            return false;
        }
    }

    /** The job that has ended leaves its place to the one that has waited longest. */
    private void startNext() {
        Runnable next;
        synchronized (this) {
            next = waiting.poll();
            running -= next == null ? 1 : 0;
        }
        if (next != null) {
            start(next);
        }
    }

    @Override
    public void wake() {}

    @Override
    public synchronized int busy() {
        return running;
    }

    @Override
    public int threads() {
        return 0;
    }

    @Override
    public int limit() {
        return maxRunning;
    }

    @Override
    public synchronized int queued() {
        return waiting.size();
    }

    @Override
    public void stop(Duration patience) {
        threads.shutdown();
        try {
            threads.awaitTermination(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        threads.shutdownNow();
    }
}
