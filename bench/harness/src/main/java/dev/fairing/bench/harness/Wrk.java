package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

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
        return start(server, server.client().url(call.target()), call, connections, pauseMillis, seconds, cores);
    }

    /** The same, at another port of the server. */
    Running start(
            RunningServer server, String url, Call call, int connections, int pauseMillis, int seconds, String cores)
            throws IOException {
        // The script defines neither request() nor response(), either of which would slow wrk down.
        return start(
                server,
                url,
                call,
                connections,
                pauseMillis > 0 ? "function delay() return " + pauseMillis + " end\n" : "",
                seconds,
                cores);
    }

    /** Gives every so many requests a URL that no request has had before, and the others the call's own. */
    Running startWithNewUrls(RunningServer server, Call call, int every, int connections, int seconds, String cores)
            throws IOException {
        String lua = """
        local sent, usual = 0
        function init() usual = wrk.format() end
        function request()
          sent = sent + 1
          return sent %% %d == 0 and wrk.format(nil, wrk.path .. '&n=%d-' .. sent) or usual
        end
        """.formatted(every, System.nanoTime());
        return start(server, server.client().url(call.target()), call, connections, lua, seconds, cores);
    }

    private Running start(
            RunningServer server, String url, Call call, int connections, String lua, int seconds, String cores)
            throws IOException {
        String script = WrkResult.SCRIPT + lua;
        if (!call.body().isEmpty()) {
            script += "wrk.method = 'POST'\nwrk.headers['Content-Type'] = 'application/json'\n";
            script += "wrk.body = [==[" + call.body() + "]==]\n";
        }
        script += call.headers().entrySet().stream()
                .map(header -> "wrk.headers['" + header.getKey() + "'] = '" + header.getValue() + "'\n")
                .collect(Collectors.joining());

        List<String> command = command(script, url, connections, seconds, cores);
        return new Running(Children.command(command).start(), server, call, connections);
    }

    /** A whole run against a reply that has no count of its own to check. */
    WrkResult run(String url, String header, int connections, int seconds, String cores)
            throws IOException, InterruptedException {
        return WrkResult.parse(Children.run(withHeader(url, header, connections, seconds, cores), 1));
    }

    /**
     * Loads two servers in turns of 50 ms, by stopping each one's wrk while the other's runs. Both then meet the machine
     * at the same speed, which changes from second to second. Each is loaded for so many seconds in all.
     */
    List<WrkResult> alternate(List<String> urls, String header, int connections, int seconds, String cores)
            throws IOException, InterruptedException {
        List<Process> both = new ArrayList<>();
        for (String url : urls) {
            both.add(Children.command(withHeader(url, header, connections, 2 * seconds, cores))
                    .start());
        }
        String turns = """
                while kill -STOP $2 && kill -CONT $1 && sleep 0.05 && kill -STOP $1 && kill -CONT $2 && sleep 0.05; do :; done
                kill -CONT $1; kill -CONT $2; exit 0
                """;
        Children.run(
                List.of(
                        "taskset",
                        "-c",
                        cores,
                        "sh",
                        "-c",
                        turns,
                        "turns",
                        Long.toString(both.get(0).pid()),
                        Long.toString(both.get(1).pid())),
                1);
        List<WrkResult> results = new ArrayList<>();
        for (Process wrk : both) {
            WrkResult result = WrkResult.parse(new String(wrk.getInputStream().readAllBytes(), UTF_8));
            // It was stopped for half of its time, and so its latencies mean nothing.
            results.add(new WrkResult(
                    result.requests(), result.micros() / 2, 0, 0, result.badStatuses(), result.socketErrors()));
        }
        return results;
    }

    private List<String> withHeader(String url, String header, int connections, int seconds, String cores)
            throws IOException {
        List<String> command = new ArrayList<>(command(WrkResult.SCRIPT, url, connections, seconds, cores));
        command.addAll(List.of("-H", header));
        return command;
    }

    private List<String> command(String script, String url, int connections, int seconds, String cores)
            throws IOException {
        Path file = Files.writeString(Files.createTempFile(folder, "wrk", ".lua"), script);
        return List.of(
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
                url);
    }
}
