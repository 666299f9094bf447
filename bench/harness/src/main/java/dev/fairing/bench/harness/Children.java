package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Starts processes that cannot outlive the harness. */
final class Children {
    private static volatile boolean killed;

    private Children() {}

    /**
     * The kernel kills the child when the thread that started it ends, even by SIGKILL. So only the main thread may
     * start one.
     */
    static ProcessBuilder command(List<String> command) {
        Stream<String> guard = Stream.of("setpriv", "--pdeathsig", "KILL");
        return new ProcessBuilder(Stream.concat(guard, command.stream()).toList()).redirectErrorStream(true);
    }

    /** Runs a command to its end and returns its output, or fails with that unless it succeeds within so many attempts. */
    static String run(List<String> command, int attempts) throws IOException, InterruptedException {
        String output = "";
        for (int attempt = 0; attempt < attempts; attempt++) {
            Process process = command(command).start();
            output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() == 0) {
                return output;
            }
        }
        throw new BenchFailure(String.join(" ", command) + " failed:\n" + output);
    }

    /** Whether the harness has killed its children, in which case their failures are no news. */
    static boolean killed() {
        return killed;
    }

    static void killAll() {
        killed = true;
        List<ProcessHandle> children = ProcessHandle.current().children().toList();
        children.forEach(ProcessHandle::destroyForcibly);
        children.forEach(child -> child.onExit().join());
    }
}
