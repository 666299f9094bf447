package dev.fairing.netty.workers;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A virtual thread for each job, with a bound on how many run. Fairing is built for JDK 17, hence the reflection. */
final class VirtualWorkers implements Workers {
    private final ExecutorService threads;
    private final AtomicInteger running = new AtomicInteger();
    private final int maxJobs;

    VirtualWorkers(int maxJobs) {
        this.maxJobs = maxJobs;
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
        if (running.getAndUpdate(count -> count < maxJobs ? count + 1 : count) >= maxJobs) {
            return false;
        }
        return start(job);
    }

    @Override
    public void execute(Runnable job) {
        running.incrementAndGet();
        start(job);
    }

    private boolean start(Runnable job) {
        try {
            threads.execute(() -> {
                try {
                    job.run();
                } finally {
                    running.decrementAndGet();
                }
            });
            return true;
        } catch (RejectedExecutionException stopped) {
            running.decrementAndGet();
            return false;
        }
    }

    @Override
    public void wake() {}

    @Override
    public int busy() {
        return running.get();
    }

    @Override
    public int threads() {
        return 0;
    }

    @Override
    public int limit() {
        return maxJobs;
    }

    @Override
    public int queued() {
        return 0;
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
