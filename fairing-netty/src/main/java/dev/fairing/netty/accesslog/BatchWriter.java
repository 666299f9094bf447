package dev.fairing.netty.accesslog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that moves batches to the destination. No failure ends it: it goes on from the first byte not taken. */
final class BatchWriter {
    private static final Logger LOG = LoggerFactory.getLogger(AccessLog.class);
    private static final long RETRY_NANOS = MILLISECONDS.toNanos(50);
    private static final long STALL_SECONDS = 5;
    private static final long DROP_WARNING_NANOS = SECONDS.toNanos(10);

    private final String name;
    private final LineQueue queue;
    private final Destination destination;
    private final Thread thread;

    private volatile @Nullable String failure;
    private volatile boolean writing;
    private volatile long lastProgress = System.nanoTime();
    /** The batch that is being written, which is taken up again if the heap was full. */
    private @Nullable Batch unfinished;

    private long dropsWarnedOf;
    private long nextDropWarning = System.nanoTime();

    BatchWriter(String name, LineQueue queue, Destination destination) {
        this.name = name;
        this.queue = queue;
        this.destination = destination;
        thread = daemon(this::run, "fairing-" + name.replace(' ', '-'));
    }

    void start() {
        thread.start();
    }

    Optional<String> fault() {
        String cause = thread.isAlive() ? failure : "its thread has ended";
        if (cause == null && writing && System.nanoTime() - lastProgress > SECONDS.toNanos(STALL_SECONDS)) {
            cause = "it has taken nothing for over " + STALL_SECONDS + " s";
        }
        return Optional.ofNullable(cause).map(why -> "The " + name + " cannot write to " + destination + ": " + why);
    }

    /** Waits for the last line to be written, for as long as the destination takes something within each timeout. */
    void stop(Duration timeout) {
        queue.close();
        long seen;
        do {
            seen = lastProgress;
            join(thread, NANOSECONDS.convert(timeout));
        } while (thread.isAlive() && lastProgress != seen);
        boolean stuck = thread.isAlive();
        String cause = stuck ? fault().orElse("Its sink took nothing for " + timeout.toMillis() + " ms") : "";
        if (stuck) {
            queue.abandon();
            thread.interrupt();
        }
        if (queue.dropped() > 0) {
            // The application's log may be stuck on the same pipe or disk, and must not hold up the shutdown either.
            Thread report = daemon(
                    () -> LOG.error("The {} closed with {} lines lost. {}", name, queue.dropped(), cause),
                    thread.getName() + "-report");
            report.start();
            join(report, SECONDS.toNanos(1));
        }
    }

    private void run() {
        try (destination) {
            boolean more = true;
            while (more) {
                try {
                    more = writeNextBatch();
                } catch (OutOfMemoryError full) {
                    LockSupport.parkNanos(RETRY_NANOS);
                }
            }
        } catch (IOException | RuntimeException e) {
            LOG.error("The {} could not close {}", name, destination, e);
        }
    }

    private boolean writeNextBatch() {
        Batch batch;
        try {
            batch = unfinished != null ? unfinished : queue.next();
        } catch (InterruptedException e) {
            // An interrupt only frees a stuck write. Whether to stop is for the queue to say.
            return true;
        }
        if (batch == null) {
            return false;
        }
        if (batch.size() > 0) {
            lastProgress = System.nanoTime();
            writing = true;
            unfinished = batch;
            batch.runs().forEach(run -> write(batch, run));
            unfinished = null;
            writing = false;
        }
        warnOfDrops();
        return true;
    }

    private void write(Batch batch, Batch.Run run) {
        ByteBuffer lines = run.lines();
        int end = lines.limit();
        int from = lines.position();
        while (from < end && !queue.isAbandoned()) {
            Throwable thrown = attempt(run);
            int reached = lines.position();
            lines.limit(end);
            if (thrown instanceof LogSink.UnconfirmedWrite) {
                queue.dropUpTo(reached);
            }
            batch.settle(reached);
            boolean progressed = reached > from;
            from = reached;
            if (progressed) {
                lastProgress = System.nanoTime();
            }
            if (thrown != null) {
                failed(thrown);
            } else if (progressed) {
                succeeded();
            }
            if (!progressed) {
                // A flag left set by the sink would turn the pause into a spin.
                Thread.interrupted();
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    private @Nullable Throwable attempt(Batch.Run run) {
        try {
            destination.write(run.day(), run.lines());
            return null;
        } catch (IOException | RuntimeException | Error e) {
            // Even an Error: were this thread to die, every request would wait for it for ever.
            return e;
        }
    }

    private void failed(Throwable cause) {
        boolean first = failure == null;
        failure = cause instanceof LogSink.UnconfirmedWrite ? cause.getMessage() : cause.toString();
        if (first && !queue.isAbandoned()) {
            LOG.error("The {} cannot write to {}, and will keep trying", name, destination, cause);
        }
    }

    private void succeeded() {
        if (failure != null) {
            failure = null;
            LOG.info("The {} is writing to {} again", name, destination);
        }
    }

    private void warnOfDrops() {
        long dropped = queue.dropped();
        if (dropped > dropsWarnedOf && System.nanoTime() - nextDropWarning >= 0 && !queue.isAbandoned()) {
            LOG.warn("The {} has dropped {} lines so far", name, dropped);
            dropsWarnedOf = dropped;
            nextDropWarning = System.nanoTime() + DROP_WARNING_NANOS;
        }
    }

    private static Thread daemon(Runnable job, String name) {
        Thread thread = new Thread(job, name);
        thread.setDaemon(true);
        return thread;
    }

    /** Outlasts interrupts, so that a shutdown by interrupt still writes the log. */
    private static void join(Thread thread, long nanos) {
        boolean interrupted = false;
        long start = System.nanoTime();
        for (long left = nanos; left > 0 && thread.isAlive(); left = nanos - (System.nanoTime() - start)) {
            try {
                NANOSECONDS.timedJoin(thread, left);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
