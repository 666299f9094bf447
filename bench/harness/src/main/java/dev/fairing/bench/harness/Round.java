package dev.fairing.bench.harness;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One run of wrk against one server.
 *
 * @param beside the quick route that was called at the same time, if the case has one
 * @param cpu the server's user plus system time
 */
record Round(WrkResult load, @Nullable WrkResult beside, Duration cpu) {
    double cpuMicrosPerRequest() {
        return cpu.toNanos() / 1e3 / (load.requests() + (beside == null ? 0 : beside.requests()));
    }
}
