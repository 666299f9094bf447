package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;

import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Measures under {@code ab -k} at several numbers of connections. The leader must be ahead of every other at each. */
record FewConnections(Call call, List<Integer> levels, Server leader) implements Work {
    @Override
    public Call firstCall() {
        return call;
    }

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        boolean warm = true;
        for (RunningServer server : servers) {
            warm &= new Load(call, Collections.max(levels), null).warm(server, run);
            // HTTP/1.0 takes other branches than wrk's requests did.
            for (int connections : levels) {
                ab(server, connections, 2, run);
            }
        }
        Map<String, Map<String, Double>> medians = new LinkedHashMap<>();
        Table table = new Table(
                0,
                Stream.concat(
                                Stream.of("Connections"),
                                servers.stream().map(each -> each.server().title()))
                        .toList());
        for (int connections : levels) {
            Map<Server, List<Double>> rates = new LinkedHashMap<>();
            try (AwakeCores awake = new AwakeCores(run.machine())) {
                Rounds.of(
                                servers,
                                run,
                                server -> ab(server, connections, run.options().seconds, run)
                                        .rate())
                        .forEach((server, each) -> rates.put(server.server(), each));
            }
            Map<String, Double> row = new LinkedHashMap<>();
            rates.forEach(
                    (server, each) -> row.put(server.title(), Spread.of(each).median()));
            medians.put(Integer.toString(connections), row);
            table.add(Stream.concat(
                            Stream.of(Integer.toString(connections)),
                            row.values().stream().map(rate -> format("%,.0f", rate)))
                    .toList());
            List<Double> leading = rates.remove(leader);
            if (leading != null && !rates.isEmpty()) {
                Map.Entry<Server, List<Double>> best = Collections.max(
                        rates.entrySet(),
                        Comparator.comparingDouble(
                                each -> Spread.of(each.getValue()).median()));
                run.report()
                        .ratio(
                                chosen,
                                run.mode(),
                                "Requests/s at " + connections,
                                leader.title() + " ÷ the best other, "
                                        + best.getKey().title(),
                                Ratio.divide(leading, best.getValue()),
                                new Ratio.Target(1, OptionalDouble.empty()),
                                warm);
            }
        }
        for (RunningServer server : servers) {
            server.settle(call);
        }
        run.report().print(chosen.title() + ", requests/s under `ab -k`, " + run.mode(), table);
        run.report()
                .print(run.charts()
                        .bars(chosen.name() + "-" + run.mode(), chosen.title(), "Connections", "Requests/s", medians));
    }

    private AbResult ab(RunningServer server, int connections, int seconds, Run run)
            throws IOException, InterruptedException {
        // -l, as a reply grows with its id. -n comes after -t, which would set it to 50,000.
        AbResult result = AbResult.parse(Children.run(
                List.of(
                        "taskset",
                        "-c",
                        run.machine().wrkCores(run.mode()),
                        "ab",
                        "-q",
                        "-k",
                        "-l",
                        "-c",
                        Integer.toString(connections),
                        "-t",
                        Integer.toString(seconds),
                        "-n",
                        Integer.toString(500_000 * seconds),
                        server.client().url(call.target())),
                1));
        server.ledger()
                .loaded(
                        call.path(),
                        new WrkResult(result.requests(), 0, 0, 0, result.badStatuses(), result.failed()),
                        connections);
        run.report()
                .check(
                        (double) result.keptAlive() >= 0.99 * (double) result.requests(),
                        server.server().title() + " did not keep its connections alive under ab");
        return result;
    }
}
