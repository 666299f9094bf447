package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** The program behind bin/bench. It runs in the repository's root. */
public final class Bench {
    private Bench() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Options options = new Options();
        CommandLine commandLine = new CommandLine(options);
        try {
            commandLine.parseArgs(args);
            if (options.help) {
                commandLine.usage(System.out);
                System.out.println("\nCases, and the servers in each:");
                Catalog.CASES.forEach(each -> System.out.printf(
                        "  %-10s %s%n", each.name(), String.join(", ", Case.serverNames(List.of(each)))));
                return;
            }
            System.exit(run(options) ? 0 : 1);
        } catch (CommandLine.ParameterException e) {
            System.err.println(e.getMessage() + ". See --help.");
            System.exit(2);
        } catch (BenchFailure e) {
            System.err.println(Children.killed() ? "Interrupted." : e.getMessage());
            System.exit(1);
        }
    }

    private static boolean run(Options options) throws IOException, InterruptedException {
        Machine machine = Machine.current();
        options.check(machine);
        List<Case> cases = Case.select(Catalog.CASES, options.cases, options.servers);
        Path scratch = Scratch.create();
        if (!options.noBuild) {
            Launcher.build(cases);
        }
        Profiler profiler = options.profile ? Profiler.unpackInto(scratch) : Profiler.OFF;
        Report report = new Report(new PrintStream(System.out, true, UTF_8), Catalog.RATIOS);
        report.heading(machine, options);
        for (Mode mode : options.modes) {
            runCases(
                    cases,
                    new Run(
                            options,
                            mode,
                            machine,
                            new Launcher(scratch),
                            new Wrk(scratch),
                            profiler,
                            report,
                            scratch));
        }
        return report.finish();
    }

    /** A server starts before its first case and stops after its last. */
    private static void runCases(List<Case> cases, Run run) throws IOException, InterruptedException {
        Map<Server, RunningServer> up = new HashMap<>();
        for (int i = 0; i < cases.size(); i++) {
            Case current = cases.get(i);
            System.err.println(current.name() + ", " + run.mode());
            List<RunningServer> servers = new ArrayList<>();
            for (Server server : current.work().startsItsServers() ? List.<Server>of() : current.servers()) {
                RunningServer running = up.get(server);
                if (running == null) {
                    running = run.launcher().start(server, current.work().firstCall(), run);
                    up.put(server, running);
                }
                servers.add(running);
            }
            current.work().measure(current, servers, run);
            List<Case> later = cases.subList(i + 1, cases.size());
            for (RunningServer running : servers) {
                if (later.stream().noneMatch(each -> each.servers().contains(running.server()))) {
                    up.remove(running.server());
                    run.report().audit(running.server(), run.mode(), running.stop());
                }
            }
        }
    }
}
