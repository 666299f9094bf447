package dev.fairing.views;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Writes the topic's versions to the durable copy on a thread of its own, so that an outage does not hold views back.
 * A checkpoint waits behind the versions that it covers, so what a crash loses here is read from the topic again.
 */
final class WriteBehind implements AutoCloseable {
    private static final int MOST_BYTES = 64 << 20;
    private static final int BATCH = 32;
    private static final int CHECKPOINT_WEIGHT = 1024;
    private static final long RETRY_MILLIS = 500;
    private static final long CLOSE_PATIENCE_MILLIS = 5_000;

    /** @param key null for a checkpoint */
    private record Job(@Nullable String key, int weight, Runnable checkpoint) {}

    private final DurableCopy durable;
    private final Map<String, Version> unwritten = new ConcurrentHashMap<>();
    private final BlockingQueue<Job> jobs = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MOST_BYTES);
    private final Thread thread = Threads.daemon("views-write", this::run);

    WriteBehind(DurableCopy durable) {
        this.durable = durable;
        thread.start();
    }

    /** Waits while too much is unwritten. */
    void add(String key, Version version) throws InterruptedException {
        int weight = Math.min(MOST_BYTES, version.weight(key));
        room.acquire(weight);
        unwritten.merge(key, version, Version::orNewer);
        jobs.add(new Job(key, weight, () -> {}));
    }

    void addCheckpoint(String topicId, Map<Integer, Position> positions) throws InterruptedException {
        room.acquire(CHECKPOINT_WEIGHT);
        jobs.add(new Job(null, CHECKPOINT_WEIGHT, () -> durable.checkpoint(topicId, positions)));
    }

    @Nullable
    Version get(String key) {
        return unwritten.get(key);
    }

    long size() {
        return unwritten.size();
    }

    private void run() {
        try {
            while (true) {
                List<Job> batch = new ArrayList<>(List.of(jobs.take()));
                jobs.drainTo(batch, BATCH - 1);
                while (!written(batch)) {
                    Thread.sleep(RETRY_MILLIS);
                }
                room.release(batch.stream().mapToInt(Job::weight).sum());
            }
        } catch (InterruptedException closed) {
            // The checkpoint is behind all that is left.
        }
    }

    private boolean written(List<Job> batch) {
        Map<String, Version> versions = new HashMap<>();
        batch.stream()
                .map(Job::key)
                .filter(Objects::nonNull)
                .forEach(key -> versions.compute(key, (same, unused) -> unwritten.get(key)));
        try {
            durable.write(versions);
            versions.forEach(unwritten::remove);
            batch.forEach(job -> job.checkpoint.run());
            return true;
        } catch (ViewException shownByHealth) {
            return false;
        }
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
