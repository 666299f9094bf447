package dev.fairing.bench.harness;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The cores that the benchmark may use, and who gets which, as lists for taskset. */
record Machine(List<Integer> cores) {
    static Machine current() throws IOException {
        return new Machine(Proc.cores(
                Proc.field(Path.of("/proc/self/status"), "Cpus_allowed_list").orElseThrow()));
    }

    String serverCores(Mode mode) {
        return mode == Mode.PINNED ? cores.get(0).toString() : all();
    }

    String wrkCores(Mode mode) {
        return mode == Mode.PINNED ? cores.get(1).toString() : all();
    }

    String describe() throws IOException {
        return String.format(
                Locale.ROOT,
                "%d cores of %s, %.0f GB, Linux %s, %s %s",
                cores.size(),
                Proc.field(Path.of("/proc/cpuinfo"), "model name").orElse(System.getProperty("os.arch")),
                Proc.megabytes(Path.of("/proc/meminfo"), "MemTotal") / 1024,
                System.getProperty("os.version"),
                System.getProperty("java.vm.name"),
                Runtime.version());
    }

    private String all() {
        return cores.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}
