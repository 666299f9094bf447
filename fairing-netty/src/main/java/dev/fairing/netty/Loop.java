package dev.fairing.netty;

import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.netty.workers.Workers;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.internal.ThreadExecutorMap;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the connections of one event loop share. Only that loop's thread touches its state. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Loop {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

    final EventExecutor executor;
    final Workers workers;
    final ExchangeHandler handler;
    final HeadEncoder heads;
    final long idleTimeoutNanos;

    final ExchangeListener listener;
    private final Set<Connection> connections = new HashSet<>();
    private final Runnable wakeWorkers = this::wakeWorkers;
    private boolean wakePending;
    private @Nullable CompletableFuture<@Nullable Void> drained;

    Loop(EventExecutor executor, HttpSettings settings, ExchangeHandler handler, ExchangeListener listener) {
        this.executor = executor;
        this.workers = settings.workers;
        this.handler = handler;
        this.heads = new HeadEncoder(settings.dateHeader);
        this.listener = listener;
        this.idleTimeoutNanos = settings.limits.idleTimeout().toNanos();
        // One sweep for all connections costs a request nothing, where a timer for each would.
        long period = Math.max(1, Math.min(1000, settings.limits.idleTimeout().toMillis() / 4));
        executor.scheduleWithFixedDelay(
                () -> forEach(c -> c.expire(System.nanoTime())), period, period, TimeUnit.MILLISECONDS);
    }

    /** Any Netty loop counts: a request may be resumed from that of another server, or of a client library. */
    static boolean onAnyEventLoop() {
        return ThreadExecutorMap.currentExecutor() instanceof EventLoop;
    }

    /** Runs a task on this loop, at once if the caller is on it. After the server has stopped, nothing is left to do. */
    void run(Runnable task) {
        if (executor.inEventLoop()) {
            task.run();
            return;
        }
        try {
            executor.execute(task);
        } catch (RejectedExecutionException stopped) {
            LOG.debug("A request outlived its server", stopped);
        }
    }

    /** Queues a job for the workers, who are woken once, when this turn of the loop has read all its requests. */
    boolean offer(Runnable job) {
        if (!workers.offer(job)) {
            return false;
        }
        if (!wakePending) {
            wakePending = true;
            executor.execute(wakeWorkers);
        }
        return true;
    }

    private void wakeWorkers() {
        wakePending = false;
        workers.wake();
    }

    void add(Connection connection) {
        connections.add(connection);
    }

    /** For a connection that is closed and has no request left. */
    void remove(Connection connection) {
        connections.remove(connection);
        completeDrain();
    }

    boolean draining() {
        return drained != null;
    }

    /** May be called from any thread. */
    CompletableFuture<@Nullable Void> drain(Duration grace) {
        CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        executor.execute(() -> {
            drained = done;
            executor.schedule(() -> forEach(Connection::cutOff), grace.toNanos(), TimeUnit.NANOSECONDS);
            forEach(Connection::closeIfIdle);
            completeDrain();
        });
        return done;
    }

    private void completeDrain() {
        if (drained != null && connections.isEmpty()) {
            drained.complete(null);
        }
    }

    private void forEach(Consumer<Connection> action) {
        List.copyOf(connections).forEach(action);
    }
}
