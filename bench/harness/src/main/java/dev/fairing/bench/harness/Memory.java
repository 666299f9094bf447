package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What a server holds: its heap after a full collection, and all that is resident. Both are in megabytes. */
record Memory(double liveHeap, double resident) {
    private static final Pattern GENERATION = Pattern.compile("(?m)^ (?:PSYoungGen|ParOldGen) .* used (\\d+)K");

    static Memory of(RunningServer server) throws IOException, InterruptedException {
        jcmd(server, "GC.run");
        String heap = jcmd(server, "GC.heap_info");
        long kilobytes = GENERATION
                .matcher(heap)
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
        if (kilobytes == 0) {
            throw new BenchFailure(
                    "The heap of " + server.server().title() + " is not that of the parallel collector:\n" + heap);
        }
        return new Memory(kilobytes / 1024.0, server.residentMegabytes());
    }

    private static String jcmd(RunningServer server, String command) throws IOException, InterruptedException {
        Process process = Children.command(List.of(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        Long.toString(server.pid()),
                        command))
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output;
    }
}
