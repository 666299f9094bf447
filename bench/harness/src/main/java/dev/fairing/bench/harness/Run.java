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
    Charts charts() {
        return new Charts(options.charts);
    }
}
