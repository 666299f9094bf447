package dev.fairing.tokens.calls;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fairing.shaded.io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Notices a peer that owes something and has been silent for too long. Only the event loop touches it. */
public final class Watchdog {
    private final EventLoop loop;
    private final long patienceNanos;
    private final BooleanSupplier owed;
    private final Runnable bark;
    private long lastHeard;
    private @Nullable Future<?> timer;

    public Watchdog(EventLoop loop, Duration patience, BooleanSupplier owed, Runnable bark) {
        this.loop = loop;
        this.patienceNanos = patience.toNanos();
        this.owed = owed;
        this.bark = bark;
    }

    /** Starts the clock again: the peer was heard from, or begins to owe something. */
    public void reset() {
        reset(0);
    }

    /** The same for a peer that has been asked to wait, and so has that much longer. */
    public void reset(long extraNanos) {
        lastHeard = System.nanoTime() + extraNanos;
        if (timer == null) {
            timer = loop.schedule(this::check, patienceNanos, NANOSECONDS);
        }
    }

    public void stop() {
        if (timer != null) {
            timer.cancel(false);
        }
    }

    private void check() {
        timer = null;
        long left = lastHeard + patienceNanos - System.nanoTime();
        if (left > 0) {
            timer = loop.schedule(this::check, left, NANOSECONDS);
        } else if (owed.getAsBoolean()) {
            bark.run();
        }
    }
}
