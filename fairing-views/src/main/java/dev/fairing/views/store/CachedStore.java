package dev.fairing.views.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.fairing.views.document.Precondition;
import dev.fairing.views.document.View;
import dev.fairing.views.document.ViewFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory as a cache of a durable copy.
 *
 * <p>A key's newest version is always in the durable copy or in {@code unwritten}. A read of the copy can be overtaken
 * by a write and an eviction, so each write also tells the read that is under way. The monitor orders the two.
 */
public final class CachedStore implements Store {
    /** Callers hold workers, and hits must still find one while the durable copy hangs. */
    private static final int MAX_WAITING = 256;

    private static final int READERS = 8;
    private static final long MISS_PATIENCE_MILLIS = 5_000;
    private static final long REFRESH_PATIENCE_MILLIS = 500;
    private static final long RETRY_NANOS = SECONDS.toNanos(1);

    private record Held(Version version, long freshUntil) {
        boolean isFresh() {
            return System.nanoTime() - freshUntil < 0;
        }
    }

    private static final class Read {
        final CompletableFuture<Version> result = new CompletableFuture<>();
        Version newest;

        Read(Version known) {
            newest = known;
        }
    }

    private final DurableCopy durable;
    private final long maxAgeNanos;
    private final boolean conditionalWrites;
    private final Cache<String, Held> cache;
    private final WriteBehind unwritten;
    private final HighWater newest = new HighWater();
    private final Map<String, Read> reads = new HashMap<>();
    private final Semaphore waiting = new Semaphore(MAX_WAITING);
    private final AtomicLong readCount = new AtomicLong();
    private final AtomicLong lastNumber = new AtomicLong();
    private final ExecutorService readers =
            Executors.newFixedThreadPool(READERS, task -> Threads.daemon("views-read", task));

    /** When the reader began with its topic, as a version's number. Only the reader touches it. */
    private long began;

    public CachedStore(DurableCopy durable, long maxBytes, Duration maxAge, boolean conditionalWrites) {
        this.conditionalWrites = conditionalWrites;
        this.durable = durable;
        this.maxAgeNanos = maxAge.toNanos();
        this.cache = Caffeine.newBuilder()
                .maximumWeight(maxBytes)
                .<String, Held>weigher((key, held) -> held.version.weight(key))
                .executor(Runnable::run)
                .build();
        this.unwritten = new WriteBehind(durable);
    }

    @Override
    public @Nullable View get(String key) {
        Held held = cache.getIfPresent(key);
        if (held != null && held.isFresh()) {
            return held.version.view();
        }
        Version known = held != null ? held.version : unwritten.get(key);
        try {
            return await(key, known).view();
        } catch (ViewFailure unavailable) {
            if (known == null) {
                throw unavailable;
            }
            Held retried = cache.asMap()
                    .computeIfPresent(key, (unused, stale) -> new Held(stale.version, System.nanoTime() + RETRY_NANOS));
            return (retried == null ? known : retried.version).view();
        }
    }

    @Override
    public @Nullable View held(String key) {
        Held held = cache.getIfPresent(key);
        return held != null && held.isFresh() ? held.version.view() : null;
    }

    private Version await(String key, @Nullable Version known) {
        if (!waiting.tryAcquire()) {
            throw new ViewFailure(503, "Too many requests are waiting for Cassandra");
        }
        try {
            return read(key, requireNonNullElse(known, Version.NONE))
                    .get(known == null ? MISS_PATIENCE_MILLIS : REFRESH_PATIENCE_MILLIS, MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new ViewFailure(503, "The view is not in memory, and Cassandra did not give it", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ViewFailure(503, "Interrupted");
        } finally {
            waiting.release();
        }
    }

    private synchronized CompletableFuture<Version> read(String key, Version known) {
        Held held = cache.getIfPresent(key);
        if (held != null && held.isFresh()) {
            return CompletableFuture.completedFuture(held.version);
        }
        Read read = reads.get(key);
        if (read == null) {
            if (reads.size() >= MAX_WAITING) {
                throw new ViewFailure(503, "Too many reads are waiting for Cassandra");
            }
            Version start = known.orNewer(held == null ? null : held.version).orNewer(unwritten.get(key));
            read = new Read(start);
            reads.put(key, read);
            readers.execute(() -> load(key, start));
        }
        return read.result;
    }

    private void load(String key, Version known) {
        readCount.incrementAndGet();
        try {
            loaded(key, durable.read(key, known));
        } catch (RuntimeException | Error e) {
            failed(key, e);
        }
    }

    private synchronized void loaded(String key, Version stored) {
        Read read = requireNonNull(reads.get(key));
        Version version = read.newest.orNewer(stored);
        if (version.number() < unwritten.numberOfRefused(key)) {
            throw new ViewFailure(503, "it has refused the newest version");
        }
        // An absent key is not remembered, so that another server's first write shows at once.
        if (version.number() > 0) {
            hold(key, version);
        }
        reads.remove(key);
        read.result.complete(version);
    }

    private synchronized void failed(String key, Throwable cause) {
        requireNonNull(reads.remove(key)).result.completeExceptionally(cause);
    }

    private void hold(String key, Version version) {
        hold(key, version, maxAgeNanos);
    }

    private synchronized void hold(String key, Version version, long freshNanos) {
        if (newest.raise(key, version.number())) {
            cache.asMap()
                    .compute(
                            key,
                            (unused, held) -> new Held(
                                    version.orNewer(held == null ? null : held.version),
                                    System.nanoTime() + freshNanos));
        }
        Read read = reads.get(key);
        if (read != null) {
            read.newest = read.newest.orNewer(version);
        }
    }

    @Override
    public void write(String key, @Nullable View view, Precondition precondition) {
        if (!conditionalWrites) {
            precondition.refuse(
                    "Cassandra can check one only if every write is a transaction. Start all servers with --conditional-writes, or conditionalWrites(true)");
        }
        try {
            hold(key, conditionalWrites ? durable.writeIf(key, view, precondition) : overwrite(key, view));
        } catch (ViewFailure failure) {
            // It may have been written, or another server's write was found. So the next read must ask.
            cache.asMap().computeIfPresent(key, (unused, held) -> new Held(held.version, System.nanoTime()));
            throw failure;
        }
    }

    /** The number passes the stored one even if this server's clock is behind that of the last writer. */
    private Version overwrite(String key, @Nullable View view) {
        long least = Math.max(Version.now(), Math.max(newest.of(key), durable.numberOf(key)) + 1);
        Version version = new Version(lastNumber.updateAndGet(last -> Math.max(last + 1, least)), view);
        ViewFailure refusal = durable.write(Map.of(key, version)).get(key);
        if (refusal != null) {
            throw refusal;
        }
        return version;
    }

    @Override
    public void follow(String key, Version version) throws InterruptedException {
        if (version.number() >= newest.of(key)) {
            unwritten.add(key, version);
            // The durable copy may have something newer than an old record, from an earlier topic. The first read asks.
            hold(key, version, version.number() < began ? 0 : maxAgeNanos);
        }
    }

    /** The views of an earlier topic stay, as a server that starts now finds them in the durable copy too. */
    @Override
    public Map<Integer, Position> begin(String topicId) {
        began = Version.now();
        unwritten.forgetRefused();
        cache.invalidateAll();
        newest.clear();
        return durable.checkpoint(topicId);
    }

    @Override
    public void reached(String topicId, Map<Integer, Position> positions) throws InterruptedException {
        unwritten.addCheckpoint(topicId, positions);
    }

    @Override
    public boolean remembersDeletions() {
        return true;
    }

    @Override
    public boolean isReady() {
        return durable.hasConnected();
    }

    @Override
    public Optional<String> fault() {
        return unwritten.fault().or(durable::fault);
    }

    @Override
    public Map<String, LongSupplier> meters() {
        return Map.of(
                "held",
                cache::estimatedSize,
                "bytes",
                () -> cache.policy().eviction().orElseThrow().weightedSize().orElseThrow(),
                "cassandra.reads",
                readCount::get,
                "cassandra.unwritten",
                unwritten::size,
                "cassandra.refused",
                unwritten::refused);
    }

    @Override
    public void close() {
        unwritten.close();
        readers.shutdownNow();
        durable.close();
    }
}
