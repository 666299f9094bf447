package dev.fairing.bench.harness;

import dev.fairing.load.run.RunFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One run of bin/fairing load, on wrk's cores. */
record LoadTool(Process process, Path json, Path output, RunningServer server, Call call) {
    /** The launcher builds the tool, which must not happen beside a measurement. */
    static void build() throws IOException, InterruptedException {
        Children.run(List.of("bin/fairing", "--version"), 1);
    }

    static LoadTool start(RunningServer server, Call call, Run run, String options) throws IOException {
        Path json = Files.createTempFile(run.scratch(), "load", ".json");
        Path output = Files.createTempFile(run.scratch(), "load", ".txt");
        List<String> command = new ArrayList<>(List.of(
                "taskset",
                "-c",
                run.machine().wrkCores(run.mode()),
                "bin/fairing",
                "load",
                server.client().url(call.target()),
                "--json",
                json.toString()));
        // wrk asks for no compression either.
        command.addAll(List.of("-H", "Accept-Encoding:"));
        command.addAll(List.of(options.split(" ", -1)));
        return new LoadTool(
                Children.command(command).redirectOutput(output.toFile()).start(), json, output, server, call);
    }

    dev.fairing.load.run.Run await() throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            throw new BenchFailure(
                    "The load tool failed against " + server.server().title() + ":\n" + Files.readString(output));
        }
        dev.fairing.load.run.Run result = RunFiles.read(json);
        // The tool does not count its warm-up, which the server does.
        double warmUpRate = result.pace().closedLoop()
                ? 10 * result.measurement().achievedRate()
                : result.pace().rate();
        server.ledger().loaded(call.path(), new WrkResult(result.measurement().ok(), 0, 0, 0, 0, 0), (int)
                Math.ceil(warmUpRate * result.pace().warmUpSeconds()));
        return result;
    }
}
