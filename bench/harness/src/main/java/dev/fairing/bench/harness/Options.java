package dev.fairing.bench.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line. */
@Command(
        name = "bin/bench",
        sortOptions = false,
        usageHelpWidth = 100,
        description = {
            "Measures Fairing and its peers under wrk, in alternating rounds, on 127.0.0.1.",
            "Prints Markdown on standard output and progress on standard error. Exits with 1 if a check fails.",
            ""
        })
final class Options {
    @Option(names = "--cases", split = ",", paramLabel = "NAME", description = "The cases to run. Default: all.")
    List<String> cases = new ArrayList<>();

    @Option(names = "--servers", split = ",", paramLabel = "NAME", description = "The servers to run. Default: all.")
    List<String> servers = new ArrayList<>();

    @Option(names = "--mode", split = ",", paramLabel = "MODE", description = "pinned or unpinned. Default: both.")
    List<Mode> modes = List.of(Mode.values());

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds for each server. Default: ${DEFAULT-VALUE}.")
    int rounds = 5;

    @Option(names = "--seconds", paramLabel = "N", description = "The length of a round. Default: ${DEFAULT-VALUE}.")
    int seconds = 2;

    @Option(
            names = "--warm-up-limit",
            paramLabel = "SECONDS",
            description = "When to give up warming a server and mark it as not warm. Default: ${DEFAULT-VALUE}.")
    int warmUpLimit = 180;

    @Option(names = "--jvm", paramLabel = "OPTION", description = "A JVM option for the servers, as in --jvm=-Xmx1g.")
    List<String> jvm = new ArrayList<>();

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "A system property for the servers.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--profile", description = "Record the rounds with async-profiler, into bench/target/profiles.")
    boolean profile;

    @Option(names = "--charts", paramLabel = "DIR", description = "Where to draw charts. Default: ${DEFAULT-VALUE}.")
    Path charts = Path.of("bench/target/charts");

    @Option(names = "--no-build", description = "Use what the last run built.")
    boolean noBuild;

    @Option(names = "--verbose", description = "Print every second of the warm-up.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Print this help.")
    boolean help;

    List<String> jvmOptions() {
        List<String> all = new ArrayList<>(jvm);
        properties.forEach((name, value) -> all.add("-D" + name + "=" + value));
        return all;
    }

    void check(Machine machine) {
        requireAtLeast("--rounds", rounds, 1);
        requireAtLeast("--seconds", seconds, 1);
        requireAtLeast("--warm-up-limit", warmUpLimit, 0);
        if (modes.contains(Mode.PINNED) && machine.cores().size() < 2) {
            throw new BenchFailure("A pinned run needs two cores, and there is one. Use --mode unpinned.");
        }
    }

    private static void requireAtLeast(String option, int value, int least) {
        if (value < least) {
            throw new BenchFailure(option + " is " + value + ". Give " + least + " or more.");
        }
    }
}
