package dev.fairing.dropwizard.metrics;

import com.codahale.metrics.Clock;
import java.time.Duration;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * A clock that is read from a field, and set four times a second while the server runs. That is exact enough for a
 * metric's decay, which has steps of one and five seconds. Durations are never measured with it.
 */
final class CoarseClock extends Clock {
    private static final Duration STEP = Duration.ofMillis(250);

    private volatile long tick = System.nanoTime();

    /** Moves the clock on until the scheduler stops. */
    void follow(Scheduler scheduler) {
        tick = System.nanoTime();
        scheduler.schedule(() -> follow(scheduler), STEP);
    }

    @Override
    public long getTick() {
        return tick;
    }
}
