package dev.fairing.load.generator;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.load.generator.Tally.Outcome;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Sends one event loop's share of the requests, and gives each exactly one outcome. Only that loop calls it.
 *
 * <p>With a schedule, requests below {@code next} have been sent or given up, and those from there to {@code noticed}
 * are due and wait for a connection. The generator is to blame for the time until it notices a request, and no longer.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Driver {
    private static final long SWEEP_MILLIS = 10;
    /** While requests wait for a connection, a timer for each would only burn CPU. */
    private static final long BACKLOG_TICK_NANOS = 250_000;

    private static final long STOP_PATIENCE_NANOS = SECONDS.toNanos(1);

    /** @param backlog requests that were still waiting for a connection when the window closed */
    record Totals(long scheduled, long backlog, long endNanos) {}

    final EventLoop loop;
    final Pool pool;
    final EntryTimes entries;
    final CompletableFuture<Totals> done = new CompletableFuture<>();

    private final long timeoutNanos;
    /** In the order of sending, so the first is the next to time out. */
    private final Set<Shot> flying = new LinkedHashSet<>();

    private final Queue<Shot> resends = new ArrayDeque<>();
    private final Runnable tick = this::tick;
    private Tally tally = new Tally();
    private @Nullable Schedule schedule;
    private long windowStart;
    private long windowEnd;
    private long giveUpAt;
    private long lastSuccess;
    private long next;
    private long noticed;
    /** The number of measured requests: fixed with a schedule, and growing without. */
    private long scheduled;

    private long backlog = -1;
    private int measuredFlying;
    private boolean running;
    private boolean measuring;
    private boolean pumping;
    private boolean armed;

    Driver(EventLoop loop, Protocol protocol, long timeoutNanos) {
        this.loop = loop;
        this.timeoutNanos = timeoutNanos;
        this.entries = new EntryTimes(protocol.entries());
        this.pool = new Pool(loop, protocol, this, timeoutNanos);
    }

    /** @param timetable null to send whenever a connection is free */
    void start(@Nullable Schedule timetable, long warmUpStart, long start, long end) {
        schedule = timetable;
        windowStart = start;
        windowEnd = end;
        lastSuccess = start;
        giveUpAt = end + timeoutNanos;
        if (timetable != null) {
            next = timetable.firstFrom(warmUpStart);
            noticed = next;
            scheduled = timetable.firstFrom(end);
        }
        loop.schedule(this::begin, warmUpStart - System.nanoTime(), NANOSECONDS);
    }

    private void begin() {
        running = !done.isDone();
        loop.scheduleWithFixedDelay(this::sweep, SWEEP_MILLIS, SWEEP_MILLIS, MILLISECONDS);
        pump();
    }

    /** Closes the window now. Nothing more is sent, and what is in flight gets a moment to finish. */
    void stop() {
        long now = System.nanoTime();
        if (done.isDone()) {
            return;
        }
        if (now - windowEnd < 0) {
            windowEnd = now;
            scheduled = schedule == null ? scheduled : Math.max(0, Math.min(scheduled, schedule.firstFrom(now)));
        }
        giveUpAt = now + Math.min(STOP_PATIENCE_NANOS, giveUpAt - now);
        pump();
        giveUpUntil(scheduled, Outcome.UNSENT, "not sent before the interrupt", System.nanoTime());
    }

    /** Hands over what has been counted, and goes on in an empty tally. */
    Tally swap(Tally empty) {
        Tally full = tally;
        tally = empty;
        return full;
    }

    private void tick() {
        armed = false;
        pump();
    }

    /** Sends what may be sent. */
    void pump() {
        if (!running || pumping) {
            return;
        }
        pumping = true;
        long now = System.nanoTime();
        measuring = now - windowStart >= 0;
        for (Wire wire; !resends.isEmpty() && (wire = pool.take()) != null; ) {
            transmit(resends.remove(), wire);
        }
        if (schedule != null) {
            sendDue(schedule, now);
        } else if (now - windowEnd < 0) {
            sendFlatOut();
        }
        pumping = false;
        if (now - windowEnd >= 0) {
            long unsent = schedule == null || scheduled == 0 ? 0 : scheduled - Math.max(0, next);
            backlog = backlog < 0 ? unsent : backlog;
            if (unsent == 0 && measuredFlying == 0) {
                finish();
            }
        }
    }

    private void sendFlatOut() {
        for (Wire wire; (wire = pool.take()) != null; ) {
            long now = System.nanoTime();
            scheduled += measuring ? 1 : 0;
            send(new Shot(this, now, now, measuring), wire);
        }
    }

    private void sendDue(Schedule timetable, long now) {
        long due = Math.min(scheduled, timetable.firstFrom(now + 1));
        if (measuring && next < 0) {
            // What the warm-up could not send is not the window's debt.
            next = 0;
            noticed = Math.max(0, noticed);
        }
        if (next < due && now - timetable.dueAt(next) > timeoutNanos) {
            giveUpUntil(
                    Math.min(due, timetable.firstFrom(now - timeoutNanos)),
                    Outcome.UNSENT,
                    "no free connection within the timeout",
                    now);
        }
        String outage = pool.outage();
        if (outage != null) {
            giveUpUntil(due, Outcome.ERROR, "cannot connect: " + outage, now);
        }
        for (Wire wire; next < due && (wire = pool.take()) != null; next++) {
            Shot shot = new Shot(this, timetable.dueAt(next), System.nanoTime(), next >= 0);
            if (shot.measured) {
                (next < noticed ? tally.connectionWait : tally.sendLag)
                        .recordValue(shot.sentNanos - shot.scheduledNanos);
            }
            send(shot, wire);
        }
        notice(timetable, due, now);
        if (!armed && due < scheduled) {
            armed = true;
            long delay = timetable.dueAt(due) - System.nanoTime();
            loop.schedule(tick, next < due ? Math.max(delay, BACKLOG_TICK_NANOS) : delay, NANOSECONDS);
        }
    }

    private void notice(Schedule timetable, long until, long now) {
        long from = Math.max(noticed, next);
        if (from < until) {
            timetable.waited(from, until, now, tally.sendLag::recordValueWithCount);
        }
        noticed = Math.max(from, until);
    }

    private void giveUpUntil(long until, Outcome outcome, String cause, long now) {
        if (schedule != null && next < until) {
            notice(schedule, until, now);
            schedule.waited(next, until, now, (nanos, count) -> tally.ended(outcome, cause, nanos, count));
            next = until;
        }
    }

    private void send(Shot shot, Wire wire) {
        flying.add(shot);
        measuredFlying += shot.measured ? 1 : 0;
        transmit(shot, wire);
    }

    private static void transmit(Shot shot, Wire wire) {
        shot.wire = wire;
        wire.send(shot);
    }

    void resend(Shot shot) {
        if (flying.contains(shot)) {
            shot.wire = null;
            resends.add(shot);
            pump();
        }
    }

    void ended(Shot shot, Shot.@Nullable Reply reply, @Nullable String cause) {
        long now = System.nanoTime();
        if (!land(shot, cause == null ? Outcome.OK : Outcome.ERROR, cause, now)) {
            return;
        }
        if (shot.measured && reply != null) {
            tally.answered(reply, now - shot.sentNanos);
            lastSuccess = cause == null ? now : lastSuccess;
        }
        pool.release(requireNonNull(shot.wire));
        pump();
    }

    /** Returns false if the request already has its outcome. */
    private boolean land(Shot shot, Outcome outcome, @Nullable String cause, long now) {
        if (!flying.remove(shot)) {
            return false;
        }
        if (shot.measured) {
            measuredFlying--;
            tally.ended(outcome, cause, now - shot.scheduledNanos, 1);
            entries.ended(shot.entry, outcome == Outcome.OK, now - shot.scheduledNanos);
        }
        return true;
    }

    void couldNotConnect(String cause) {
        tally.connectFailures.add(cause, 1);
        // Flat out, nothing is due unless a connection is free, and an outage would leave no trace.
        if (schedule == null && running && measuring && pool.outage() != null && System.nanoTime() - windowEnd < 0) {
            scheduled++;
            tally.ended(Outcome.ERROR, "cannot connect: " + cause, 0, 1);
        }
        pump();
    }

    void transferred(int sent, int received) {
        if (measuring && running) {
            tally.bytesSent += sent;
            tally.bytesReceived += received;
        }
    }

    private void sweep() {
        long now = System.nanoTime();
        while (running && !flying.isEmpty() && now - flying.iterator().next().sentNanos >= timeoutNanos) {
            Shot late = flying.iterator().next();
            land(late, Outcome.TIMEOUT, "no reply within the timeout", now);
            if (late.wire == null) {
                resends.remove(late);
            } else {
                late.wire.abandon(late);
                pool.release(late.wire);
            }
        }
        if (running && now - giveUpAt >= 0) {
            List.copyOf(flying).forEach(shot -> land(shot, Outcome.UNFINISHED, "no reply by the end of the run", now));
            giveUpUntil(scheduled, Outcome.UNSENT, "no free connection by the end of the run", now);
        }
        pump();
    }

    private void finish() {
        running = false;
        pool.stopReconnecting();
        done.complete(new Totals(scheduled, backlog, lastSuccess - windowEnd > 0 ? lastSuccess : windowEnd));
    }
}
