package dev.fairing.dropwizard.metrics;

import com.codahale.metrics.Clock;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.util.component.LifeCycle;

/**
 * A clock that is read from a field, and set four times a second while the server runs. That is exact enough for a
 * metric's decay, which has steps of one and five seconds. Durations are never measured with it.
 */
final class CoarseClock extends Clock {
    private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private volatile long tick = System.nanoTime();

    /** Moves the clock on until the server stops. Unlike a scheduled task, this needs no memory, so a full heap cannot end it. */
    void follow(LifeCycle server) {
        Thread thread = new Thread(
                () -> {
                    while (server.isRunning()) {
                        LockSupport.parkNanos(STEP_NANOS);
                        tick = System.nanoTime();
                    }
                },
                "dw-fairing-clock");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public long getTick() {
        return tick;
    }
}
