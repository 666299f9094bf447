package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.load.run.Measurement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;

/** Measures the load tool itself: its rate beside wrk's, its send lag, and whether its memory grows. */
record GeneratorCheck(Call call) implements Work {
    private static final int CONNECTIONS = 64;
    private static final double MOST_LAG_MICROS = 100;
    private static final double MOST_GROWTH = 1.15;

    private record Pair(double wrk, double tool) {}

    @Override
    public Call firstCall() {
        return call;
    }

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        LoadTool.build();
        RunningServer server = servers.get(0);
        boolean warm = new Load(call, CONNECTIONS, null).warm(server, run);
        List<Pair> pairs =
                requireNonNull(Rounds.of(servers, run, each -> pair(each, run)).get(server));
        List<Double> wrk = pairs.stream().map(Pair::wrk).toList();
        List<Double> tool = pairs.stream().map(Pair::tool).toList();
        Measurement paced = LoadTool.start(server, call, run, "--rate 20000 --warmup 2s --duration 10s")
                .await()
                .measurement();

        LoadTool lasting = LoadTool.start(server, call, run, "--duration 80s");
        double early = residentAfter(lasting, 25);
        double late = residentAfter(lasting, 55);
        double between = 55 * lasting.await().measurement().achievedRate();
        server.settle(call);

        Table table = new Table(1, List.of("Figure", "Value"));
        table.add(List.of(
                "Flat out under wrk, requests/s", format("%,.0f", Spread.of(wrk).median())));
        table.add(List.of(
                "Flat out under the tool, requests/s",
                format("%,.0f", Spread.of(tool).median())));
        table.add(List.of(
                "Median send lag at 20,000 requests/s, µs",
                format("%.0f", 1e3 * paced.sendLagMillis().p50())));
        table.add(List.of(
                "The same at p99, µs",
                format("%,.0f", 1e3 * paced.sendLagMillis().p99())));
        table.add(List.of("Resident MB, flat out", format("%.0f", early)));
        table.add(List.of(format("The same, %.1f million requests later", between / 1e6), format("%.0f", late)));
        run.report().print(chosen.title() + ", " + run.mode(), table);
        run.report()
                .ratio(
                        chosen,
                        run.mode(),
                        "Requests/s",
                        "The load tool ÷ wrk",
                        Ratio.divide(tool, wrk),
                        run.mode() == Mode.PINNED ? new Ratio.Target(0.8, OptionalDouble.of(1)) : null,
                        warm);
        run.report()
                .check(
                        1e3 * paced.sendLagMillis().p50() < MOST_LAG_MICROS,
                        "The load tool's median send lag is 100 µs or more");
        run.report().check(late <= early * MOST_GROWTH, "The load tool's memory grew by more than 15%");
    }

    /** wrk goes right after the tool, whose start would otherwise lie between the two. */
    private Pair pair(RunningServer server, Run run) throws IOException, InterruptedException {
        int seconds = run.options().seconds;
        double tool = LoadTool.start(server, call, run, "--threads 1 --warmup 3s --duration " + seconds + "s")
                .await()
                .measurement()
                .achievedRate();
        return new Pair(
                run.wrk()
                        .start(
                                server,
                                call,
                                CONNECTIONS,
                                0,
                                seconds,
                                run.machine().wrkCores(run.mode()))
                        .await()
                        .rate(),
                tool);
    }

    private static double residentAfter(LoadTool tool, int seconds) throws IOException, InterruptedException {
        SECONDS.sleep(seconds);
        return Proc.megabytes(Path.of("/proc/" + tool.process().pid() + "/status"), "VmRSS");
    }
}
