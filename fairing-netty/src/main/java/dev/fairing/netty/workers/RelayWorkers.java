package dev.fairing.netty.workers;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pool that wakes threads one at a time. Waking one for each job nearly doubles the cost of a short request, so here
 * short jobs run back to back on one thread.
 *
 * <p>The invariant: when a worker leaves the lock with a job and others remain, another worker is on its way to the
 * queue, or all that may exist are busy. So a job that blocks strands nothing, and no timer has to guess.
 */
final class RelayWorkers implements Workers {
    private static final Logger LOG = LoggerFactory.getLogger(RelayWorkers.class);

    private final String name;
    private final int minThreads;
    private final int maxThreads;
    private final long maxJobs;
    private final long keepAliveNanos;

    private final Object lock = new Object();
    private final Queue<Runnable> jobs = new ArrayDeque<>();
    private final Set<Worker> all = new HashSet<>();

    /** A stack, so that the warmest thread runs next and the coldest can retire. */
    private final Deque<Worker> idle;

    private @Nullable Worker waking;
    private int running;
    private int created;
    private volatile boolean stopped;

    RelayWorkers(String name, int minThreads, int maxThreads, int maxQueued, Duration keepAlive) {
        this.name = name;
        this.minThreads = minThreads;
        this.maxThreads = maxThreads;
        // It never has to grow, which would fail while the heap is full.
        this.idle = new ArrayDeque<>(Math.min(maxThreads, 1 << 16));
        this.maxJobs = (long) maxThreads + maxQueued;
        this.keepAliveNanos = keepAlive.toNanos();
    }

    @Override
    public boolean offer(Runnable job) {
        synchronized (lock) {
            return !stopped && running + jobs.size() < maxJobs && jobs.add(job);
        }
    }

    @Override
    public void execute(Runnable job) {
        synchronized (lock) {
            jobs.add(job);
        }
        wake();
    }

    @Override
    public void wake() {
        Worker next;
        synchronized (lock) {
            next = successor();
        }
        if (next != null) {
            next.rouse();
        }
    }

    /** Chooses a worker to wake, if one is needed. The caller holds the lock, and rouses it after letting go. */
    private @Nullable Worker successor() {
        if (waking != null || jobs.isEmpty()) {
            return null;
        }
        waking = idle.pollFirst();
        if (waking == null && all.size() < maxThreads) {
            waking = hire();
        }
        return waking;
    }

    /** Null if the heap is full. The jobs then wait for a worker that exists, or for the next wake-up. */
    private @Nullable Worker hire() {
        Worker hired = null;
        try {
            hired = new Worker(name + "-" + ++created);
            all.add(hired);
            return hired;
        } catch (OutOfMemoryError full) {
            all.remove(hired);
            return null;
        }
    }

    @Override
    public int busy() {
        synchronized (lock) {
            return running;
        }
    }

    @Override
    public int threads() {
        synchronized (lock) {
            return all.size();
        }
    }

    @Override
    public int limit() {
        return maxThreads;
    }

    @Override
    public int queued() {
        synchronized (lock) {
            return jobs.size();
        }
    }

    @Override
    public boolean canSpareTime() {
        return queued() == 0;
    }

    @Override
    public void stop(Duration patience) {
        synchronized (lock) {
            stopped = true;
            idle.forEach(worker -> LockSupport.unpark(worker.thread));
            awaitEnd(patience);
            jobs.clear();
            all.forEach(worker -> worker.thread.interrupt());
            // An interrupted job may still have a line to log.
            awaitEnd(patience);
        }
    }

    /** The caller holds the lock. */
    private void awaitEnd(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            for (long left = patience.toNanos(); !all.isEmpty() && left > 0; left = deadline - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(lock, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void runAndLog(Runnable job) {
        try {
            job.run();
        } catch (Throwable failure) {
            LOG.error("A job failed", failure);
        }
    }

    private final class Worker implements Runnable {
        private final Thread thread;
        private volatile boolean started;
        private volatile boolean roused;
        private boolean working;

        Worker(String name) {
            thread = new Thread(this, name);
            thread.setDaemon(true);
        }

        void rouse() {
            if (started) {
                roused = true;
                LockSupport.unpark(thread);
                return;
            }
            started = true;
            try {
                thread.start();
            } catch (OutOfMemoryError e) {
                // The system's limit on threads is below ours. The job waits for a worker that exists.
                synchronized (lock) {
                    all.remove(this);
                    waking = null;
                }
                try {
                    LOG.error(
                            "Cannot start another worker. Lower the number of workers, or raise the limit on threads",
                            e);
                } catch (OutOfMemoryError ignored) {
                    // The caller may hold a job, which it must still run.
                }
            }
        }

        @Override
        public void run() {
            boolean retired = false;
            while (!retired) {
                try {
                    retired = !work();
                } catch (Throwable ignored) {
                    // Even logging fails while the heap is full, and a worker that died would be missed for good.
                }
            }
        }

        /** Runs one job or sleeps. Returns false once this worker has retired. */
        private boolean work() {
            // An interrupt that one job leaves behind is not meant for the next.
            Thread.interrupted();
            Runnable job = take();
            if (job == null) {
                return sleep();
            }
            runAndLog(job);
            return true;
        }

        /** Returns null once this worker is on the idle stack. */
        @SuppressWarnings("ReferenceEquality")
        private @Nullable Runnable take() {
            Runnable job;
            Worker next;
            synchronized (lock) {
                waking = waking == this ? null : waking;
                running -= working ? 1 : 0;
                job = jobs.poll();
                working = job != null;
                if (job == null) {
                    roused = false;
                    idle.addFirst(this);
                    return null;
                }
                running++;
                next = successor();
            }
            if (next != null) {
                next.rouse();
            }
            return job;
        }

        /** Returns whether there is work, and otherwise retires. */
        private boolean sleep() {
            long deadline = System.nanoTime() + keepAliveNanos;
            while (!roused) {
                long left = deadline - System.nanoTime();
                if ((left <= 0 || stopped) && retire()) {
                    return false;
                }
                LockSupport.parkNanos(this, left <= 0 ? Math.max(keepAliveNanos, 1_000_000_000) : left);
                Thread.interrupted();
            }
            return true;
        }

        /** Fails if this worker has just been chosen to wake, or is one of the fewest that stay. */
        private boolean retire() {
            synchronized (lock) {
                boolean unwanted = (stopped || all.size() > minThreads) && idle.removeLastOccurrence(this);
                if (unwanted) {
                    all.remove(this);
                    lock.notifyAll();
                }
                return unwanted;
            }
        }
    }
}
