package dev.fairing.tokens.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.shaded.io.lettuce.core.ScanArgs;
import dev.fairing.shaded.io.lettuce.core.ScanCursor;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Visits every stock from time to time, so that the script removes its expired ids and reservations, and the stock itself
 * once that has expired. Redis cannot be left to do so, since it may evict any key that has a time to live. Only the
 * event loop touches this.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Sweeper {
    private static final ScanArgs STEP =
            ScanArgs.Builder.matches(ScriptCall.ALL_KEYS).limit(256);
    private static final Duration LONGEST_REST = Duration.ofMinutes(1);
    /** After a step that found nothing to remove it rests this many times as long, and so takes 2% of Redis's time. */
    private static final int IDLE_FACTOR = 49;

    private static final long LONGEST_PAUSE_NANOS = SECONDS.toNanos(1);

    private final RedisStore store;
    private final EventLoop loop;
    private final long restNanos;
    private final Deque<RedisNode> unswept = new ArrayDeque<>();
    private volatile boolean closed;

    Sweeper(RedisStore store, EventLoop loop, Duration idWindow) {
        this.store = store;
        this.loop = loop;
        restNanos = Math.min(idWindow.toNanos() / 2, LONGEST_REST.toNanos());
    }

    void beginPass() {
        unswept.addAll(store.connections.all());
        nextMaster();
    }

    private void nextMaster() {
        RedisNode master = unswept.poll();
        if (master == null) {
            later(this::beginPass, restNanos);
        } else {
            step(master, ScanCursor.INITIAL);
        }
    }

    /** A master that fails is left for the next pass. The requests and the inspections report its failure. */
    private void step(RedisNode master, ScanCursor cursor) {
        long began = System.nanoTime();
        master.ask(redis -> redis.scan(cursor, STEP))
                .toCompletableFuture()
                .orTimeout(RedisAccess.TIMEOUT.toMillis(), MILLISECONDS)
                .whenCompleteAsync(
                        (page, failure) -> {
                            if (failure != null) {
                                nextMaster();
                                return;
                            }
                            visit(page.getKeys())
                                    .thenAccept(removed -> later(
                                            () -> {
                                                if (page.isFinished()) {
                                                    nextMaster();
                                                } else {
                                                    step(master, page);
                                                }
                                            },
                                            Math.min(
                                                    LONGEST_PAUSE_NANOS,
                                                    (System.nanoTime() - began) * (removed ? 1 : IDLE_FACTOR))));
                        },
                        loop);
    }

    /** Completes with whether anything was removed. */
    private CompletableFuture<Boolean> visit(List<byte[]> redisKeys) {
        return redisKeys.stream()
                .flatMap(each -> ScriptCall.stockOf(each).stream())
                .distinct()
                .map(key -> store.visit(key)
                        .thenApply(reply -> reply.filter(ScriptReply::wrote).isPresent()))
                .reduce(CompletableFuture.completedFuture(false), (a, b) -> a.thenCombine(b, Boolean::logicalOr));
    }

    private void later(Runnable task, long nanos) {
        loop.schedule(
                () -> {
                    if (!closed) {
                        task.run();
                    }
                },
                nanos,
                NANOSECONDS);
    }

    /** Any thread may call it. */
    void close() {
        closed = true;
    }
}
