package dev.fairing.bench.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps every core from halting, with a loop that yields to any other thread at once. Waking a halted virtual core can
 * take milliseconds, which in a case with idle time would measure the hypervisor.
 */
final class AwakeCores implements AutoCloseable {
    private final List<Process> loops = new ArrayList<>();

    AwakeCores(Machine machine) throws IOException {
        for (int core : machine.cores()) {
            loops.add(Children.command(List.of(
                            "chrt",
                            "--idle",
                            "0",
                            "taskset",
                            "-c",
                            Integer.toString(core),
                            "sh",
                            "-c",
                            "while :; do :; done"))
                    .start());
        }
    }

    @Override
    public void close() {
        loops.forEach(Process::destroyForcibly);
    }
}
