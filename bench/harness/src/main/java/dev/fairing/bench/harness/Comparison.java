package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;

import dev.fairing.bench.resources.Setup;
import dev.fairing.testkit.RawClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Several kinds of traffic against the database service, on stock Dropwizard and on Fairing. Each server keeps one JVM for
 * all of them, as a real service has many routes. The case's first server is the one that the others are compared with.
 */
record Comparison(List<Row> rows, Call firstCall) implements Work {
    record Row(String title, Call call, Traffic traffic, Ratio.@Nullable Target target) {}

    @Override
    public boolean startsItsServers() {
        return true;
    }

    @Override
    public void measure(Case chosen, List<RunningServer> none, Run run) throws IOException, InterruptedException {
        withDatabase(chosen, firstCall, run, servers -> compare(chosen, servers, run));
    }

    interface Measuring {
        void measure(List<RunningServer> servers) throws IOException, InterruptedException;
    }

    /** Starts PostgreSQL and the case's servers, and audits those afterwards. */
    static void withDatabase(Case chosen, Call firstCall, Run run, Measuring measuring)
            throws IOException, InterruptedException {
        try (Postgres postgres = new Postgres(run.scratch(), run.machine().wrkCores(run.mode()))) {
            List<RunningServer> servers = new ArrayList<>();
            for (Server server : chosen.servers()) {
                Server connected = server.sibling(
                        server.name(), server.title(), "-D" + Setup.DATABASE_PROPERTY + "=" + postgres.url());
                servers.add(run.launcher().start(connected, firstCall, run));
            }
            measuring.measure(servers);
            for (RunningServer server : servers) {
                run.report().audit(server.server(), run.mode(), server.stop());
            }
        }
    }

    private void compare(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        // A route that runs for the first time can make the JIT throw away code that the others share.
        for (Call call : rows.stream().map(Row::call).distinct().toList()) {
            for (RunningServer server : servers) {
                new Load(call, Traffic.CONNECTIONS, null).warm(server, run.unpinned());
            }
        }
        Table table = new Table(
                2,
                List.of("Traffic", "Server", "Requests/s", "CPU µs a request", "p99 ms", "Body bytes", "Resident MB"));
        Map<String, Map<String, Double>> cpu = new LinkedHashMap<>();
        for (Row row : rows) {
            System.err.println("  " + row.title);
            List<Load.Measured> results = measure(chosen, row, servers, run);
            Load.Measured first = results.get(0);
            for (Load.Measured result : results) {
                String title = result.server().server().title();
                table.add(List.of(
                        row.title,
                        title,
                        format("%,.0f", result.median(round -> round.load().rate())),
                        format("%.1f", result.median(Round::cpuMicrosPerRequest)),
                        format("%.2f", result.median(round -> round.load().p99Micros() / 1e3)),
                        format("%,d", bodyBytes(result.server(), row.call)),
                        format("%,.0f", result.server().residentMegabytes())));
                cpu.computeIfAbsent(row.title, unused -> new LinkedHashMap<>())
                        .put(title, result.median(Round::cpuMicrosPerRequest));
                if (!result.equals(first)) {
                    Ratio ratio = Ratio.cpu(
                            chosen, first.server().server(), result.server().server());
                    run.report()
                            .ratio(
                                    chosen,
                                    run.mode(),
                                    "CPU: " + row.title,
                                    ratio.dividend().title() + " ÷ " + title,
                                    ratio.over(first.rounds(), result.rounds()),
                                    run.mode() == Mode.PINNED ? row.target : null,
                                    first.warm() && result.warm());
                }
            }
        }
        run.report().print(chosen.title() + ", " + run.mode(), table);
        run.report().print(run.charts().cpu(chosen, run.mode(), cpu));
    }

    static List<Load.Measured> measure(Case chosen, Row row, List<RunningServer> servers, Run run)
            throws IOException, InterruptedException {
        Set<RunningServer> warm = new HashSet<>();
        for (RunningServer server : servers) {
            // Each kind of traffic takes other branches. The JIT has all cores for those.
            server.moveTo(run.machine().serverCores(Mode.UNPINNED));
            if (Plateau.climb(server, 2, run.warmUpDeadline(), run, () -> round(server, row, 1, run))) {
                warm.add(server);
            }
            server.moveTo(run.machine().serverCores(run.mode()));
        }
        for (RunningServer server : servers) {
            run.profiler().start(server);
        }
        List<Load.Measured> results = new ArrayList<>();
        Rounds.of(servers, run, server -> round(server, row, run.options().seconds, run))
                .forEach((server, rounds) -> results.add(new Load.Measured(server, warm.contains(server), rounds)));
        for (RunningServer server : servers) {
            run.profiler().stop(server, chosen.name() + " " + row.title, run.mode());
        }
        return results;
    }

    /** The JIT's time is left out. A warm server has none, but at a low rate a single late compilation would be a tenth of a round. */
    static Round round(RunningServer server, Row row, int seconds, Run run) throws IOException, InterruptedException {
        Duration before = server.cpu().minusMillis(Proc.compilerMillis(server.pid()));
        WrkResult load = row.traffic.send(server, row.call, seconds, run);
        return new Round(
                load,
                null,
                server.cpu().minusMillis(Proc.compilerMillis(server.pid())).minus(before));
    }

    /** The size on the wire. It also checks the reply, and reads the server's count. */
    private static int bodyBytes(RunningServer server, Call call) throws IOException, InterruptedException {
        String[] headers = call.headers().entrySet().stream()
                .map(header -> header.getKey() + ": " + header.getValue())
                .toArray(String[]::new);
        int size = RawClient.call(server.client().port(), "GET " + call.target(), null, headers)
                .bytes()
                .length;
        server.ledger().loaded(call.path(), new WrkResult(1, 0, 0, 0, 0, 0), 0);
        server.settle(call);
        return size;
    }
}
