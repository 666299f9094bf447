package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;

import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Sample;
import dev.fairing.load.run.Verdict;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/** Latency at a rate that every server can hold, as the load tool and as the server see it. */
record FixedRate(Call call, int rate, Server reference, Server challenger) implements Work {
    /** A second's p99 is noisy, so rounds are longer than those of throughput. */
    private static final int LENGTH_FACTOR = 5;

    /** One round. The lists have each second's p99, in milliseconds. */
    private record Turn(
            Measurement measured, List<Double> client, List<Double> inside, double cpuShare, Verdict verdict) {}

    @Override
    public Call firstCall() {
        return call;
    }

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        LoadTool.build();
        boolean warm = true;
        for (RunningServer server : servers) {
            warm &= new Load(call, 64, null).warm(server, run);
            // A server that sleeps between requests takes other branches than one that never does.
            turn(server, run);
        }
        Map<Server, List<Turn>> turns = new LinkedHashMap<>();
        try (AwakeCores awake = new AwakeCores(run.machine())) {
            Rounds.of(servers, run, server -> turn(server, run))
                    .forEach((server, each) -> turns.put(server.server(), each));
        }
        for (RunningServer server : servers) {
            server.settle(call);
        }
        report(chosen, turns, run);
        List<Turn> theirs = turns.get(reference);
        List<Turn> ours = turns.get(challenger);
        if (theirs != null && ours != null) {
            String ratio = reference.title() + " ÷ " + challenger.title();
            ToDoubleFunction<Turn> p99 = turn -> turn.measured.latencyMillis().p99();
            run.report()
                    .ratio(
                            chosen,
                            run.mode(),
                            "p99",
                            ratio,
                            Ratio.divide(each(theirs, p99), each(ours, p99)),
                            new Ratio.Target(1, OptionalDouble.empty()),
                            warm);
        }
    }

    private Turn turn(RunningServer server, Run run) throws IOException, InterruptedException {
        String options = "--rate %s --warmup 4s --duration %ss --admin %s"
                .formatted(rate, LENGTH_FACTOR * run.options().seconds, server.adminPort());
        dev.fairing.load.run.Run result =
                LoadTool.start(server, call, run, options).await();
        List<Sample> samples = result.samples();
        return new Turn(
                result.measurement(),
                result.measurement().seconds().stream()
                        .map(second -> second.latencyMillis().p99())
                        .toList(),
                Sample.values(samples, Gauge.SERVER_P99_MILLIS).boxed().toList(),
                Sample.mean(samples, Gauge.SERVER_CORES) / Sample.mean(samples, Gauge.SERVER_CORE_LIMIT),
                result.verdict());
    }

    private void report(Case chosen, Map<Server, List<Turn>> turns, Run run) throws IOException {
        Table table = new Table(
                1,
                List.of(
                        "Server",
                        "p50 ms",
                        "p99 ms",
                        "P99 integral ms",
                        "Server-side P99 integral ms",
                        "Send lag p99 ms",
                        "CPU",
                        "Rounds with nothing saturated"));
        Map<String, List<Double>> client = new LinkedHashMap<>();
        Map<String, List<Double>> inside = new LinkedHashMap<>();
        turns.forEach((server, rounds) -> {
            client.put(
                    server.title(),
                    rounds.stream().flatMap(turn -> turn.client.stream()).toList());
            inside.put(
                    server.title(),
                    rounds.stream().flatMap(turn -> turn.inside.stream()).toList());
            List<Verdict> saturated = rounds.stream()
                    .map(Turn::verdict)
                    .filter(verdict -> verdict.kind() != Verdict.Kind.NOTHING_SATURATED)
                    .toList();
            saturated.forEach(verdict -> run.report()
                    .check(
                            false,
                            format(
                                    "%s at %,d requests/s: %s %s",
                                    server.title(), rate, verdict.sentence(), verdict.evidence())));
            table.add(List.of(
                    server.title(),
                    format(
                            "%.2f",
                            median(rounds, turn -> turn.measured.latencyMillis().p50())),
                    format(
                            "%.2f",
                            median(rounds, turn -> turn.measured.latencyMillis().p99())),
                    format(
                            "%.1f",
                            rounds.stream()
                                    .mapToDouble(turn -> turn.measured.p99IntegralMillis())
                                    .sum()),
                    format(
                            "%.1f",
                            rounds.stream()
                                    .flatMap(turn -> turn.inside.stream())
                                    .mapToDouble(p99 -> p99)
                                    .sum()),
                    format(
                            "%.2f",
                            median(rounds, turn -> turn.measured.sendLagMillis().p99())),
                    format("%.0f%%", 100 * median(rounds, Turn::cpuShare)),
                    (rounds.size() - saturated.size()) + " of " + rounds.size()));
        });
        String name = chosen.name() + "-" + run.mode();
        run.report().print(format("%s, %,d requests/s, %s", chosen.title(), rate, run.mode()), table);
        run.report()
                .print(run.charts().lines(name + "-client", "Each second's p99, as the client sees it", "ms", client));
        run.report().print(run.charts().lines(name + "-server", "Each second's p99, inside the server", "ms", inside));
    }

    private static List<Double> each(List<Turn> rounds, ToDoubleFunction<Turn> figure) {
        return rounds.stream().map(figure::applyAsDouble).toList();
    }

    private static double median(List<Turn> rounds, ToDoubleFunction<Turn> figure) {
        return Spread.of(each(rounds, figure)).median();
    }
}
