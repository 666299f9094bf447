package dev.fairing.netty;

import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.netty.workers.Workers;
import dev.fairing.shaded.io.netty.util.concurrent.EventExecutor;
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

    private static final ClassValue<Boolean> NETTY_THREADS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type != Thread.class
                    && (type.getName().endsWith(".FastThreadLocalThread") || get(type.getSuperclass()));
        }
    };

    /** A connection or a stream, which the loop times and stops. */
    interface Member {
        /** Applies the timeouts. */
        void expire(long now);

        /** The server has begun to stop. */
        void stop();

        /** The grace period of a stop is over. */
        void cutOff();
    }

    final EventExecutor executor;
    final Workers workers;
    final ExchangeHandler handler;
    final HeadEncoder heads;
    final HttpLimits.Fixed limits;
    final Warnings warnings;

    final Mirrors mirrors = new Mirrors();
    final ExchangeListener listener;
    private final Set<Member> members = new HashSet<>();
    private final Runnable wakeWorkers = this::wakeWorkers;
    private boolean wakePending;
    private @Nullable CompletableFuture<@Nullable Void> drained;

    Loop(
            EventExecutor executor,
            HttpSettings settings,
            ExchangeHandler handler,
            ExchangeListener listener,
            Warnings warnings) {
        this.executor = executor;
        this.workers = settings.workers;
        this.handler = handler;
        this.heads = new HeadEncoder(settings.dateHeader);
        this.listener = listener;
        this.limits = settings.limits;
        this.warnings = warnings;
        // One sweep for all members costs a request nothing, where a timer for each would.
        long period = Math.max(1, Math.min(1000, TimeUnit.NANOSECONDS.toMillis(limits.shortestNanos()) / 4));
        executor.scheduleWithFixedDelay(
                () -> forEach(c -> c.expire(System.nanoTime())), period, period, TimeUnit.MILLISECONDS);
        executor.scheduleWithFixedDelay(mirrors::sweep, 1, 1, TimeUnit.SECONDS);
        executor.terminationFuture().addListener(ended -> mirrors.close());
    }

    /**
     * Any Netty thread counts: a request may be resumed from that of another server, or of a client library, which has
     * a copy of Netty under another package name.
     */
    static boolean onAnyEventLoop() {
        Class<?> type = Thread.currentThread().getClass();
        return type != Thread.class && NETTY_THREADS.get(type);
    }

    /** Runs a task on this loop, at once if the caller is on it. After the server has stopped, nothing is left to do. */
    void run(Runnable task) {
        if (executor.inEventLoop()) {
            task.run();
        } else {
            later(task);
        }
    }

    /** Runs a task on this loop, once the present turn has read all its requests. */
    void later(Runnable task) {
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

    void add(Member member) {
        members.add(member);
        // It was accepted just before the stop, or has changed its protocol since.
        if (draining()) {
            executor.execute(member::stop);
        }
    }

    /** For a connection that is closed and has no request left. */
    void remove(Member member) {
        members.remove(member);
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
            executor.schedule(() -> forEach(Member::cutOff), grace.toNanos(), TimeUnit.NANOSECONDS);
            forEach(Member::stop);
            completeDrain();
        });
        return done;
    }

    private void completeDrain() {
        if (drained != null && members.isEmpty()) {
            CompletableFuture<@Nullable Void> done = drained;
            // Behind the reports of the last requests.
            later(() -> done.complete(null));
        }
    }

    private void forEach(Consumer<Member> action) {
        List.copyOf(members).forEach(action);
    }
}
