package dev.fairing.bench.harness;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Repeats one request under wrk: warms every server, then measures them in alternating rounds.
 *
 * @param beside a quick request whose latency is sampled at the same time
 */
record Load(Call call, int connections, @Nullable Call beside) implements Work {
    private static final int FEW_CONNECTIONS = 4;
    // Enough samples for a p99, and too few to take CPU from the main load.
    private static final int BESIDE_CONNECTIONS = 2;
    private static final int BESIDE_PAUSE_MILLIS = 5;

    @Override
    public Call firstCall() {
        return call;
    }

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        Set<RunningServer> warm = new HashSet<>();
        for (RunningServer server : servers) {
            if (warm(server, run)) {
                warm.add(server);
            }
        }
        for (RunningServer server : servers) {
            run.profiler().start(server);
        }
        List<Measured> results = new ArrayList<>();
        Rounds.of(servers, run, server -> round(server, run.options().seconds, run.mode(), run))
                .forEach((server, rounds) -> results.add(new Measured(server, warm.contains(server), rounds)));
        for (RunningServer server : servers) {
            run.profiler().stop(server, chosen.name(), run.mode());
            server.settle(call);
            if (beside != null) {
                server.settle(beside);
            }
        }
        run.report().load(chosen, this, run.mode(), results);
        Map<String, Map<String, Double>> cpu = new LinkedHashMap<>();
        results.forEach(each ->
                cpu.put(each.server().server().title(), Map.of("CPU", each.median(Round::cpuMicrosPerRequest))));
        run.report().print(run.charts().cpu(chosen, run.mode(), cpu));
    }

    /** The rounds of one server, and whether it had reached its plateau before them. */
    record Measured(RunningServer server, boolean warm, List<Round> rounds) {
        double median(ToDoubleFunction<Round> figure) {
            return Spread.of(rounds.stream().mapToDouble(figure)).median();
        }
    }

    boolean warm(RunningServer server, Run run) throws IOException, InterruptedException {
        // Unusual requests go first, since they can make the JIT throw compiled code away.
        server.probe(call);
        if (call.invalid() != null && server.server().validates()) {
            server.requireRefusal(call.invalid());
        }
        long start = System.nanoTime();
        long deadline = run.warmUpDeadline();
        if (beside != null && !server.ledger().hasLoaded(beside.path())) {
            new Load(beside, FEW_CONNECTIONS, null).climb(server, 3, Mode.UNPINNED, deadline, run);
        }
        // The JIT starves behind many busy threads, so it gets all cores and few connections first.
        new Load(call, FEW_CONNECTIONS, null).climb(server, 3, Mode.UNPINNED, deadline, run);
        boolean warm = climb(server, 2, Mode.UNPINNED, deadline, run);
        if (run.mode() == Mode.PINNED) {
            warm = climb(server, 2, Mode.PINNED, deadline, run);
        }
        System.err.printf(
                Locale.ROOT,
                "  %s: %s after %.0f s%n",
                server.server().title(),
                warm ? "warm" : "NOT warm",
                (System.nanoTime() - start) / 1e9);
        return warm;
    }

    /** Moves the server to the cores of a mode, and loads it until its plateau or the deadline. */
    private boolean climb(RunningServer server, int window, Mode mode, long deadline, Run run)
            throws IOException, InterruptedException {
        server.moveTo(run.machine().serverCores(mode));
        return Plateau.climb(server, window, deadline, run, () -> round(server, 1, mode, run));
    }

    private Round round(RunningServer server, int seconds, Mode mode, Run run)
            throws IOException, InterruptedException {
        String cores = run.machine().wrkCores(mode);
        Duration before = server.cpu();
        Wrk.Running main = run.wrk().start(server, call, connections, 0, seconds, cores);
        WrkResult quick = beside == null
                ? null
                : run.wrk()
                        .start(server, beside, BESIDE_CONNECTIONS, BESIDE_PAUSE_MILLIS, seconds, cores)
                        .await();
        WrkResult load = main.await();
        return new Round(load, quick, server.cpu().minus(before));
    }
}
