package dev.fairing.netty.request;

import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.netty.HttpLimits;
import dev.fairing.netty.LendingLoop;
import dev.fairing.netty.Peer;
import dev.fairing.netty.SturdyLoops;
import dev.fairing.netty.workers.Workers;
import dev.fairing.shaded.io.netty.channel.ChannelHandler;
import dev.fairing.shaded.io.netty.util.concurrent.EventExecutor;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the connections of one event loop share. Only that loop's thread touches its state. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Loop {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

    /** How long a stop waits for a request that may be on its way, and later for a client to read its 503. */
    private static final Duration LAST_CALL = Duration.ofSeconds(1);

    private static final long STUCK_SECONDS = 10;

    private static final ClassValue<Boolean> NETTY_THREADS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type != Thread.class
                    && (type.getName().endsWith(".FastThreadLocalThread") || get(type.getSuperclass()));
        }
    };

    /** What all the loops of a server have in common. */
    public record Setup(
            Workers workers,
            List<Reception> receptions,
            HttpLimits.Fixed limits,
            boolean dateHeader,
            boolean keepAlive,
            @Nullable Function<Peer, ChannelHandler> heirs) {}

    /** A connection or a stream, which the loop times and stops. */
    public interface Member {
        /** Applies the timeouts. */
        void expire(long now);

        /** The server has begun to stop. It is called again when the server {@linkplain #closesIdle closes idle connections}. */
        void stop();

        /** The grace period of a stop is over. A request that has no reply yet gets 503. */
        void cutOff();

        /** Closes without waiting for the client to read anything. */
        void drop();
    }

    public final EventExecutor executor;
    final Workers workers;
    final ExchangeHandler handler;
    final List<Reception> receptions;
    public final HeadEncoder heads;
    public final HttpLimits.Fixed limits;
    public final Warnings warnings;

    final Mirrors mirrors = new Mirrors();
    final ExchangeListener listener;
    final QueueMemory memory;

    /** The bytes of streamed replies that are not on their sockets yet. Any thread may touch it. */
    final AtomicLong unsent = new AtomicLong();

    /** The part of those that sockets have been offered and have not taken. */
    final AtomicLong stalled = new AtomicLong();

    public final boolean keepAlive;
    public final @Nullable Function<Peer, ChannelHandler> heirs;
    private final Set<Member> members = new HashSet<>();
    private final Runnable wakeWorkers = this::wakeWorkers;
    private boolean wakePending;
    private boolean closesIdle;
    private volatile long lastSweep = System.nanoTime();
    private @Nullable CompletableFuture<@Nullable Void> drained;

    public Loop(
            EventExecutor executor,
            Setup settings,
            ExchangeHandler handler,
            ExchangeListener listener,
            Warnings warnings,
            QueueMemory memory) {
        this.executor = executor;
        this.workers = settings.workers;
        this.handler = handler;
        this.receptions = settings.receptions;
        this.heads = new HeadEncoder(settings.dateHeader);
        this.listener = listener;
        this.limits = settings.limits;
        this.warnings = warnings;
        this.memory = memory;
        this.keepAlive = settings.keepAlive;
        this.heirs = settings.heirs;
        // One sweep for all members costs a request nothing, where a timer for each would.
        long period = Math.max(1, Math.min(1000, TimeUnit.NANOSECONDS.toMillis(limits.shortestNanos()) / 4));
        SturdyLoops.repeat(executor, period, this::sweep);
        SturdyLoops.repeat(executor, 1000, mirrors::sweep);
        executor.terminationFuture().addListener(ended -> mirrors.close());
    }

    private void sweep() {
        lastSweep = System.nanoTime();
        // A wake-up can have been lost while the heap was full.
        wakeWorkers();
        forEach(member -> member.expire(System.nanoTime()));
    }

    /** May be called from any thread. */
    public Optional<String> fault() {
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - lastSweep);
        return seconds < STUCK_SECONDS || executor.isShuttingDown()
                ? Optional.empty()
                : Optional.of("An event loop has been stuck for " + seconds + " s. A thread dump shows where");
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
    public void later(Runnable task) {
        try {
            executor.execute(task);
        } catch (RejectedExecutionException stopped) {
            LOG.debug("A request outlived its server", stopped);
        }
    }

    /**
     * Like {@link #later}, but the caller runs the task itself if the loop is asleep and the workers have nothing else to do.
     * With more to do, it is cheaper for the loop to wake once and run the tasks of many requests. The task must not call
     * the application.
     */
    void soon(Runnable task) {
        if (!(executor instanceof LendingLoop lender && workers.canSpareTime() && lender.runWhileAsleep(task))) {
            later(task);
        }
    }

    /** Runs a task after the other writes of this turn, since each system call evicts the CPU's caches. */
    void afterWrites(Runnable task) {
        if (executor instanceof LendingLoop lender && lender.isLentToCaller()) {
            task.run();
        } else {
            later(task);
        }
    }

    /** Queues a job for the workers, who are woken once, when this turn of the loop has read all its requests. */
    boolean offer(Runnable job) {
        if (!workers.offer(job)) {
            return false;
        }
        if (!wakePending) {
            executor.execute(wakeWorkers);
            wakePending = true;
        }
        return true;
    }

    private void wakeWorkers() {
        wakePending = false;
        workers.wake();
    }

    public void add(Member member) {
        members.add(member);
        // It was accepted just before the stop, or has changed its protocol since.
        if (draining()) {
            executor.execute(member::stop);
        }
    }

    /** For a connection that is closed and has no request left. */
    public void remove(Member member) {
        members.remove(member);
        completeDrain();
    }

    public boolean draining() {
        return drained != null;
    }

    /**
     * Whether a stop has waited long enough for requests on idle connections. Closing one at once would lose a request
     * that its client has just sent, which a proxy turns into a 502.
     */
    public boolean closesIdle() {
        return closesIdle;
    }

    /** May be called from any thread. */
    public CompletableFuture<@Nullable Void> drain(Duration grace) {
        CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        executor.execute(() -> {
            drained = done;
            after(LAST_CALL, () -> {
                closesIdle = true;
                forEach(Member::stop);
            });
            after(grace, () -> {
                forEach(Member::cutOff);
                after(LAST_CALL, () -> forEach(Member::drop));
                // A member's end can have gone unnoticed while the heap was full.
                after(LAST_CALL.multipliedBy(2), () -> done.complete(null));
            });
            forEach(Member::stop);
            completeDrain();
        });
        return done;
    }

    private void after(Duration delay, Runnable task) {
        executor.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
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
