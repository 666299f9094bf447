package dev.fairing.load.generator;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.netty.Transport;
import dev.fairing.reports.ToolException;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.HdrHistogram.Histogram;

/** One run: it connects, starts a {@link Driver} on each event loop, and collects their tallies every second. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Generator implements AutoCloseable {
    private static final long SECOND = SECONDS.toNanos(1);
    /** Once one connection is ready, how long the others are waited for. A server with a short queue may never take all. */
    private static final long STRAGGLER_MILLIS = 2_000;
    /** Time for every loop to hear of the start before its first request is due. */
    private static final long LEAD_NANOS = MILLISECONDS.toNanos(20);

    /** Is told of a run's progress, on the thread that called {@link #run}. */
    public interface Observer {
        /** Comes before the warm-up. Times are those of {@link System#nanoTime}. */
        default void starting(long windowStart, long windowEnd) {}

        /** Comes with the second's latencies, in nanoseconds and with their time stamps. */
        default void second(Measurement.Second second, Histogram latency) {}
    }

    private final Protocol protocol;
    private final Pace pace;
    private final EventLoopGroup loops;
    private final List<Driver> drivers = new ArrayList<>();

    public Generator(Protocol protocol, Pace pace) {
        this.protocol = protocol;
        this.pace = pace;
        this.loops = Transport.loops(Math.min(pace.threads(), pace.connections()), "load", true);
        loops.forEach(loop -> drivers.add(new Driver((EventLoop) loop, protocol, nanos(pace.timeoutSeconds()))));
        if (!pace.closedLoop()) {
            loops.forEach(loop -> loop.execute(Punctuality::request));
        }
    }

    private static long nanos(double seconds) {
        return Math.round(seconds * 1e9);
    }

    /** The ids of the threads that send. */
    public List<Long> threadIds() {
        return drivers.stream()
                .map(driver -> ask(driver, () -> Thread.currentThread().getId()))
                .toList();
    }

    /**
     * Runs to the end, or until the interrupt completes.
     *
     * @throws ToolException if no connection can be made
     */
    public Measurement run(Observer observer, CompletableFuture<?> interrupt) {
        connect(interrupt);
        long warmUpStart = System.nanoTime() + LEAD_NANOS;
        long start = warmUpStart + nanos(pace.warmUpSeconds());
        long end = start + nanos(pace.durationSeconds());
        Instant startedAt = Instant.now().plusNanos(start - System.nanoTime());
        for (int lane = 0; lane < drivers.size(); lane++) {
            Driver driver = drivers.get(lane);
            Schedule schedule = pace.closedLoop() ? null : new Schedule(start, pace.rate(), lane, drivers.size());
            driver.loop.execute(() -> driver.start(schedule, warmUpStart, start, end));
        }
        CompletableFuture<?> done = all(driver -> driver.done);
        interrupt.thenRun(() -> {
            if (!done.isDone()) {
                drivers.forEach(driver -> driver.loop.execute(driver::stop));
            }
        });
        observer.starting(start, end);
        Recording recording = new Recording(startedAt);
        boolean finished = false;
        for (long boundary = start + SECOND; !finished; boundary += SECOND) {
            // The last few replies join the last second, since a second of their own would weigh as much as a full one.
            finished = waitFor(done, boundary - System.nanoTime() + (boundary - end >= 0 ? SECOND / 2 : 0));
            double at = (double) (System.nanoTime() - start) / SECOND;
            Tally tally = harvest();
            Measurement.Second second = recording.add(tally, at);
            tally.latency.setStartTimeStamp(
                    startedAt.toEpochMilli() + Math.round((second.end() - second.length()) * 1e3));
            tally.latency.setEndTimeStamp(startedAt.toEpochMilli() + Math.round(second.end() * 1e3));
            observer.second(second, tally.latency);
        }
        List<Driver.Totals> totals =
                drivers.stream().map(driver -> driver.done.join()).toList();
        return recording.finish(
                totals.stream().mapToLong(Driver.Totals::scheduled).sum(),
                totals.stream().mapToLong(Driver.Totals::backlog).sum(),
                (double) totals.stream()
                                .mapToLong(each -> each.endNanos() - start)
                                .reduce(0, Math::max)
                        / SECOND,
                interrupt.isDone(),
                entries());
    }

    private void connect(CompletableFuture<?> interrupt) {
        int opened = 0;
        for (int lane = 0; lane < drivers.size(); lane++) {
            Driver driver = drivers.get(lane);
            int share = (pace.connections() + lane) / drivers.size();
            int before = opened;
            driver.loop.execute(() -> driver.pool.open(share, before));
            opened += share;
        }
        CompletableFuture<?> tried = CompletableFuture.anyOf(all(driver -> driver.pool.allTried), interrupt);
        CompletableFuture.anyOf(tried, all(driver -> driver.pool.firstReady)).join();
        waitFor(tried, MILLISECONDS.toNanos(STRAGGLER_MILLIS));
        if (!interrupt.isDone() && drivers.stream().noneMatch(driver -> driver.pool.firstReady.isDone())) {
            Driver first = drivers.get(0);
            throw new ToolException("Cannot connect to "
                    + protocol.addresses().stream()
                            .map(NetUtil::toSocketAddressString)
                            .collect(Collectors.joining(" or "))
                    + ": " + ask(first, () -> String.valueOf(first.pool.outage())));
        }
    }

    private List<Measurement.Entry> entries() {
        EntryTimes sum = new EntryTimes(protocol.entries());
        // A driver that is done no longer touches its times.
        drivers.forEach(driver -> sum.add(driver.entries));
        return sum.toList();
    }

    private Tally harvest() {
        Tally sum = new Tally();
        for (Driver driver : drivers) {
            Tally empty = new Tally();
            sum.add(ask(driver, () -> driver.swap(empty)));
        }
        return sum;
    }

    private static <T> T ask(Driver driver, Supplier<T> question) {
        return CompletableFuture.supplyAsync(question, driver.loop).join();
    }

    private CompletableFuture<?> all(Function<Driver, CompletableFuture<?>> stage) {
        return CompletableFuture.allOf(drivers.stream().map(stage).toArray(CompletableFuture<?>[]::new));
    }

    private static boolean waitFor(CompletableFuture<?> stage, long nanos) {
        try {
            stage.get(nanos, NANOSECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        drivers.forEach(driver -> driver.loop.execute(driver.pool::stopReconnecting));
        loops.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly();
    }
}
