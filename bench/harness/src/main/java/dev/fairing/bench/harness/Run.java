package dev.fairing.bench.harness;

import java.nio.file.Path;
import java.time.Duration;

/** What the cases of one mode share. */
record Run(
        Options options,
        Mode mode,
        Machine machine,
        Launcher launcher,
        Wrk wrk,
        Profiler profiler,
        Report report,
        Path scratch) {
    Run unpinned() {
        return new Run(options, Mode.UNPINNED, machine, launcher, wrk, profiler, report, scratch);
    }

    /** For a warm-up that starts now, by {@link System#nanoTime}. */
    long warmUpDeadline() {
        return System.nanoTime() + Duration.ofSeconds(options.warmUpLimit).toNanos();
    }

    Charts charts() {
        return new Charts(options.charts);
    }
}
