package dev.fairing.views.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.views.document.ViewFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Writes the topic's versions to the durable copy on a thread of its own, so that an outage does not hold views back.
 * A position in the topic is saved only after every earlier version has been stored. So whatever a crash loses here,
 * and whatever the copy has refused, is read from the topic again at the next start.
 */
final class WriteBehind implements AutoCloseable {
    private static final int MOST_BYTES = 64 << 20;
    private static final int MOST_REFUSED_KEYS = 100_000;
    private static final int BATCH = 32;
    private static final int CHECKPOINT_WEIGHT = 1024;
    private static final long RETRY_MILLIS = 500;
    private static final long REFUSED_RETRY_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long CLOSE_PATIENCE_MILLIS = 5_000;

    private record Checkpoint(String topicId, Map<Integer, Position> positions) {}

    /** Either a key whose version waits, or a checkpoint. */
    private record Job(@Nullable String key, @Nullable Checkpoint checkpoint, int weight) {}

    private final DurableCopy durable;
    private final Map<String, Version> unwritten = new ConcurrentHashMap<>();
    private final RefusedViews refused = new RefusedViews(MOST_REFUSED_KEYS, MOST_BYTES);
    private final BlockingQueue<Job> jobs = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MOST_BYTES);
    private final Outage outage = new Outage("Writing to Cassandra");
    private final Thread thread = Threads.daemon("views-write", this::run);

    // Only the thread touches these.
    private @Nullable Checkpoint unsaved;
    private long nextRetry = System.nanoTime();

    WriteBehind(DurableCopy durable) {
        this.durable = durable;
        thread.start();
    }

    /** Waits while too much is unwritten. */
    void add(String key, Version version) throws InterruptedException {
        int weight = Math.min(MOST_BYTES, version.weight(key));
        room.acquire(weight);
        unwritten.merge(key, version, Version::orNewer);
        jobs.add(new Job(key, null, weight));
    }

    void addCheckpoint(String topicId, Map<Integer, Position> positions) throws InterruptedException {
        room.acquire(CHECKPOINT_WEIGHT);
        jobs.add(new Job(null, new Checkpoint(topicId, positions), CHECKPOINT_WEIGHT));
    }

    /** A version that the durable copy does not have. One that is refused is added there before it is removed here. */
    @Nullable
    Version get(String key) {
        Version waiting = unwritten.get(key);
        return waiting != null ? waiting : refused.get(key);
    }

    long numberOfRefused(String key) {
        return refused.numberOf(key);
    }

    void forgetRefused() {
        refused.clear();
    }

    long size() {
        return unwritten.size();
    }

    long refused() {
        return refused.size();
    }

    Optional<String> fault() {
        return thread.isAlive() ? outage.fault().or(refused::fault) : Optional.of("The writer to Cassandra has died");
    }

    private void run() {
        try {
            while (true) {
                List<Job> batch = new ArrayList<>();
                Optional.ofNullable(jobs.poll(RETRY_MILLIS, MILLISECONDS)).ifPresent(batch::add);
                jobs.drainTo(batch, BATCH - 1);
                while (!written(batch)) {
                    Thread.sleep(RETRY_MILLIS);
                }
                room.release(batch.stream().mapToInt(Job::weight).sum());
            }
        } catch (InterruptedException closed) {
            // The saved position is before all that is left.
        }
    }

    private boolean written(List<Job> batch) {
        Map<String, Version> versions = new HashMap<>();
        for (Job job : batch) {
            if (job.key != null) {
                versions.compute(job.key, (key, unused) -> unwritten.get(key));
            } else {
                unsaved = job.checkpoint;
            }
        }
        try {
            retryRefused();
            store(versions);
        } catch (ViewFailure failure) {
            outage.began(failure);
            return false;
        }
        saveCheckpoint();
        return true;
    }

    /** One that fails holds up no view. It is tried again after the next batch, or after a pause. */
    private void saveCheckpoint() {
        Checkpoint due = unsaved;
        try {
            if (due != null && refused.size() == 0) {
                durable.checkpoint(due.topicId, due.positions);
                unsaved = null;
            }
            outage.ended();
        } catch (ViewFailure failure) {
            outage.began(failure);
        }
    }

    /** The limit may have been raised. While some pass, the next ones are tried without a pause. */
    private void retryRefused() {
        if (System.nanoTime() - nextRetry >= 0) {
            int before = refused.size();
            try {
                store(refused.nextToRetry(BATCH));
            } catch (ViewFailure failure) {
                // They stay refused, and must not hold up the others.
            }
            nextRetry = System.nanoTime() + (refused.size() < before ? 0 : REFUSED_RETRY_NANOS);
        }
    }

    private void store(Map<String, Version> versions) {
        Map<String, ViewFailure> refusals = durable.write(versions);
        versions.forEach((key, version) -> {
            ViewFailure refusal = refusals.get(key);
            if (refusal == null) {
                refused.stored(key, version);
            } else {
                refused.add(key, version, refusal);
            }
            unwritten.remove(key, version);
        });
    }

    @Override
    public void close() {
        try {
            boolean unused = room.tryAcquire(MOST_BYTES, CLOSE_PATIENCE_MILLIS, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.interrupt();
    }
}
