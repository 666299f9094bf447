package dev.fairing.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.content.stored.Sha256;
import dev.fairing.reports.Figures;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Leftovers;
import dev.fairing.requests.Request;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.Source;
import dev.fairing.requests.Values;
import dev.fairing.requests.client.Client;
import dev.fairing.shaded.io.netty.util.collection.LongObjectHashMap;
import dev.fairing.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Takes the requests of a source to both servers: reads several at a time, and each write alone and in its order. */
public final class Verifier {
    /** Each takes about 25 bytes. Past this many, a request that comes again is simply sent again. */
    private static final int MAX_REMEMBERED = 1_000_000;

    /**
     * How to compare.
     *
     * @param writes whether to send requests other than GET, HEAD and OPTIONS
     * @param rate the most requests a second that either server gets
     * @param draws how often to send a read whose values are drawn
     */
    public record Options(boolean writes, double rate, int connections, int draws, IgnoreRules ignore) {}

    /** Is told of the progress, on the thread that called {@link #run}. */
    public interface Observer {
        /** The first argument is the share of the source that has been read, or NaN. */
        void progress(double done, long compared, long different);
    }

    private final Client baseline;
    private final Client candidate;
    private final Options options;
    private final Secrets secrets;
    private final CompletableFuture<?> interrupt;
    private final Results results = new Results();
    private final Semaphore free;
    private final AtomicLong nextTurn = new AtomicLong(System.nanoTime());
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** The hashes of the reads since the last write. */
    private LongObjectHashMap<Boolean> sent = new LongObjectHashMap<>();

    private long seed;
    private long repeats;
    private long skippedWrites;

    public Verifier(
            Client baseline, Client candidate, Options options, Secrets secrets, CompletableFuture<?> interrupt) {
        this.baseline = baseline;
        this.candidate = candidate;
        this.options = options;
        this.secrets = secrets;
        this.interrupt = interrupt;
        this.free = new Semaphore(options.connections);
    }

    /** May be called once. */
    public Verification run(Source source, Observer observer) {
        List<String> notes = new ArrayList<>();
        Leftovers leftovers = new Leftovers("", 0);
        ExecutorService threads =
                Executors.newFixedThreadPool(options.connections, new DefaultThreadFactory("verify", true));
        try {
            Examiner examiner = prepare(source.values());
            leftovers = source.read((entry, done) -> {
                observer.progress(done, results.compared(), results.different());
                send(entry, examiner, threads);
                return goesOn();
            });
            notes.addAll(leftovers.lines());
        } catch (ToolException e) {
            failure.compareAndSet(null, e);
        } finally {
            free.acquireUninterruptibly(options.connections);
            threads.shutdown();
        }
        if (skippedWrites > 0) {
            notes.add("Requests that write were left out: " + Figures.count((double) skippedWrites)
                    + ". With --writes, each is sent once to each server.");
        }
        if (repeats > 0) {
            notes.add(
                    "Requests that only repeat an earlier one were left out: " + Figures.count((double) repeats) + ".");
        }
        options.ignore.unused().forEach(rule -> notes.add("The rule --ignore " + rule + " was never needed."));
        return results.finish(notes, leftovers, stoppedBy(), secrets);
    }

    /** Both servers must be there before either gets a write. */
    private Examiner prepare(Values values) {
        values.secrets().forEach(secrets::add);
        baseline.requireReachable();
        candidate.requireReachable();
        for (Client server : List.of(baseline, candidate)) {
            server.use(values).fromLogin().values().forEach(secrets::add);
        }
        return new Examiner(
                baseline,
                candidate,
                new Judge.Rules(new OwnValues(baseline), new OwnValues(candidate), options.ignore, secrets),
                results,
                this::awaitTurn);
    }

    private boolean goesOn() {
        return failure.get() == null && !interrupt.isDone();
    }

    private @Nullable String stoppedBy() {
        Throwable failed = failure.get();
        if (interrupt.isDone()) {
            return "It was interrupted.";
        }
        if (failed != null && !(failed instanceof ToolException)) {
            throw new IllegalStateException(failed);
        }
        return failed == null ? null : String.valueOf(failed.getMessage()).replaceFirst("\\.?$", ".");
    }

    private void send(Entry entry, Examiner examiner, Executor threads) {
        if (entry.writes() && !options.writes) {
            skippedWrites++;
            results.addUnsent(entry);
        } else if (entry.writes()) {
            free.acquireUninterruptibly(options.connections);
            examine(examiner, entry, seed++, options.connections);
            sent = new LongObjectHashMap<>();
        } else {
            for (int draw = 0; draw < (entry.varies() ? options.draws : 1) && goesOn(); draw++) {
                long own = seed++;
                if (isNew(entry, own)) {
                    free.acquireUninterruptibly();
                    threads.execute(() -> examine(examiner, entry, own, 1));
                } else {
                    repeats++;
                }
            }
        }
    }

    private void examine(Examiner examiner, Entry entry, long own, int permits) {
        try {
            if (goesOn()) {
                examiner.examine(entry, own);
            }
        } catch (RuntimeException | Error e) {
            // Lost in a pool's thread, it would leave a request out of a result that says "the same".
            failure.compareAndSet(null, e);
        } finally {
            free.release(permits);
        }
    }

    private boolean isNew(Entry entry, long own) {
        Request request = baseline.requestOf(entry, new SplittableRandom(own));
        long hash = ByteBuffer.wrap(Sha256.create()
                        .digest((entry.name()
                                        + request.method()
                                        + request.target()
                                        + request.headers()
                                        + new String(request.body(), ISO_8859_1))
                                .getBytes(UTF_8)))
                .getLong();
        return sent.size() < MAX_REMEMBERED ? sent.put(hash, Boolean.TRUE) == null : !sent.containsKey(hash);
    }

    /** Time that was not used is not made up for, so there are no bursts. */
    private void awaitTurn() {
        long gap = Math.round(1e9 / options.rate);
        long now = System.nanoTime();
        long turn = nextTurn.getAndUpdate(next -> (next - now > 0 ? next : now) + gap);
        for (long left; (left = turn - System.nanoTime()) > 0 && !interrupt.isDone(); ) {
            LockSupport.parkNanos(Math.min(left, MILLISECONDS.toNanos(100)));
        }
    }
}
