package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs wrk, with one thread. */
final class Wrk {
    private final Path folder;

    Wrk(Path folder) {
        this.folder = folder;
    }

    /** A run in progress. */
    record Running(Process process, RunningServer server, Call call, int connections) {
        WrkResult await() throws IOException, InterruptedException {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            process.waitFor();
            server.requireAlive();
            WrkResult result = WrkResult.parse(output);
            server.ledger().loaded(call.path(), result, connections);
            return result;
        }
    }

    /** Each connection waits {@code pauseMillis} between a reply and its next request. */
    Running start(RunningServer server, Call call, int connections, int pauseMillis, int seconds, String cores)
            throws IOException {
        // The script defines neither request() nor response(), either of which would slow wrk down.
        String script = WrkResult.SCRIPT;
        if (!call.body().isEmpty()) {
            script += "wrk.method = 'POST'\nwrk.headers['Content-Type'] = 'application/json'\n";
            script += "wrk.body = [==[" + call.body() + "]==]\n";
        }
        if (!call.authorization().isEmpty()) {
            script += "wrk.headers['Authorization'] = '" + call.authorization() + "'\n";
        }
        if (pauseMillis > 0) {
            script += "function delay() return " + pauseMillis + " end\n";
        }
        Path file = Files.writeString(Files.createTempFile(folder, "wrk", ".lua"), script);
        List<String> command = List.of(
                "taskset",
                "-c",
                cores,
                "wrk",
                "-t1",
                "-c" + connections,
                "-d" + seconds + "s",
                "--timeout",
                "30s",
                "-s",
                file.toString(),
                server.client().url(call.target()));
        return new Running(Children.command(command).start(), server, call, connections);
    }
}
