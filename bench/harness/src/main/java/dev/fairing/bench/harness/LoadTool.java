package dev.fairing.bench.harness;

import dev.fairing.load.run.RunFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One run of bin/fairing load, on wrk's cores. */
record LoadTool(Process process, Path json, Path output, RunningServer server, String target) {
    /** Its script builds the tool, which must not happen beside a measurement. */
    static void build() throws IOException, InterruptedException {
        Children.run(List.of("bin/fairing", "--version"), 1);
    }

    static LoadTool start(RunningServer server, Call call, Run run, String options) throws IOException {
        // wrk asks for no compression either.
        return start(server, call.target(), run, options + " -H Accept-Encoding:");
    }

    static LoadTool start(RunningServer server, String target, Run run, String options) throws IOException {
        Path json = Files.createTempFile(run.scratch(), "load", ".json");
        Path output = Files.createTempFile(run.scratch(), "load", ".txt");
        List<String> command = new ArrayList<>(List.of(
                "taskset",
                "-c",
                run.machine().wrkCores(run.mode()),
                "bin/fairing",
                "load",
                server.client().url(target),
                "--json",
                json.toString()));
        command.addAll(List.of(options.split(" ", -1)));
        return new LoadTool(
                Children.command(command).redirectOutput(output.toFile()).start(), json, output, server, target);
    }

    dev.fairing.load.run.Run result() throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            throw new BenchFailure(
                    "The load tool failed against " + server.server().title() + ":\n" + Files.readString(output));
        }
        return RunFiles.read(json);
    }

    /** Also enters the requests in the server's ledger. */
    dev.fairing.load.run.Run await() throws IOException, InterruptedException {
        dev.fairing.load.run.Run result = result();
        // The tool does not count its warm-up, which the server does.
        double warmUpRate = result.pace().closedLoop()
                ? 10 * result.measurement().achievedRate()
                : result.pace().rate();
        server.ledger()
                .loaded(
                        URI.create(target).getPath(),
                        new WrkResult(result.measurement().ok(), 0, 0, 0, 0, 0),
                        (int) Math.ceil(warmUpRate * result.pace().warmUpSeconds()));
        return result;
    }
}
