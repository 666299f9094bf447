package dev.fairing.bench.harness;

import java.nio.file.Path;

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

    Charts charts() {
        return new Charts(options.charts);
    }
}
