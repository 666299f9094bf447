package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;
import static java.util.Objects.requireNonNull;

import dev.fairing.bench.resources.Stock;
import dev.fairing.testkit.Redis;
import dev.fairing.testkit.RedisCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Token servers in turn, each on a Redis of its own, crowded and then with a single client. Three processes share the work, so nothing is pinned. */
record Takes(Call firstCall) implements Work {
    private static final int IN_FLIGHT = 256;

    private static final int MOST_WARM_UP_SECONDS = 120;

    private record Figures(double rate, double serverMicros, double redisMicros, double aloneMicros) {}

    private record Comparison(Server ours, String theirs, Ratio.@Nullable Target target) {}

    /** A method, since the catalog is still being made when this class is loaded. */
    private static List<Comparison> comparisons() {
        return List.of(
                new Comparison(
                        Catalog.TOKENS, Catalog.TOKENS_CHECKING.title(), new Ratio.Target(2, OptionalDouble.of(4))),
                new Comparison(Catalog.TOKENS, Catalog.TOKENS_GATHERED.title(), null),
                new Comparison(Catalog.TOKENS_NO_IDS, Catalog.TOKENS_GATHERED.title(), null),
                new Comparison(Catalog.TOKENS_REPLICA, Catalog.TOKENS.title(), null),
                new Comparison(Catalog.TOKENS_CLUSTER, Catalog.TOKENS.title(), null),
                new Comparison(Catalog.TOKENS, Catalog.TOKENS_NETTY.title(), new Ratio.Target(3, OptionalDouble.of(6))),
                new Comparison(
                        Catalog.TOKENS, Catalog.TOKENS_SPRING.title(), new Ratio.Target(6, OptionalDouble.of(12))),
                new Comparison(Catalog.TOKENS, RedissonTaker.TITLE, null));
    }

    @Override
    public boolean startsItsServers() {
        return true;
    }

    @Override
    public void measure(Case chosen, List<RunningServer> none, Run asked) throws IOException, InterruptedException {
        if (asked.mode() == Mode.PINNED && asked.options().modes.contains(Mode.UNPINNED)) {
            return;
        }
        Run run = asked.unpinned();
        List<Redis> stores = new ArrayList<>();
        try {
            List<Taker> takers = new ArrayList<>();
            for (Server server : chosen.servers()) {
                List<Redis> own = storesFor(server, run);
                stores.addAll(own);
                ServerTaker taker = new ServerTaker(run.launcher().launch(withRedis(server, own.get(0)), run), own);
                taker.stock();
                takers.add(taker);
            }
            stores.add(Redis.start(run.scratch()));
            takers.add(new RedissonTaker(stores.get(stores.size() - 1)));
            Map<Taker, Long> granted = new HashMap<>();
            Set<Taker> cold = new HashSet<>();
            for (Taker taker : takers) {
                if (!warm(taker, granted)) {
                    cold.add(taker);
                }
            }
            List<RunningServer> servers = takers.stream()
                    .filter(ServerTaker.class::isInstance)
                    .map(taker -> ((ServerTaker) taker).server())
                    .toList();
            for (RunningServer server : servers) {
                run.profiler().start(server);
            }
            Map<Taker, List<Figures>> results = Rounds.of(takers, run, taker -> turn(taker, run, granted));
            for (RunningServer server : servers) {
                run.profiler().stop(server, chosen.name(), run.mode());
            }
            for (Taker taker : takers) {
                audit(taker, requireNonNull(granted.get(taker)), run);
            }
            report(chosen, results, cold, run);
        } finally {
            stores.forEach(Redis::close);
        }
    }

    /** The first is the one that the server is told of. */
    private static List<Redis> storesFor(Server server, Run run) throws IOException {
        if (server.name().equals(Catalog.TOKENS_CLUSTER.name())) {
            return new RedisCluster(run.scratch()).nodes();
        }
        Redis master = Redis.start(run.scratch());
        if (!server.name().equals(Catalog.TOKENS_REPLICA.name())) {
            return List.of(master);
        }
        Redis replica = Redis.start(run.scratch(), "replicaof 127.0.0.1 " + master.port());
        master.awaitReply("INFO replication", "state=online");
        return List.of(master, replica);
    }

    private static Server withRedis(Server server, Redis redis) {
        return server.sibling(server.name(), server.title(), "-D" + Stock.REDIS_PROPERTY + "=" + redis.uri());
    }

    private static Taker.Turn take(Taker taker, int inFlight, int seconds, Map<Taker, Long> granted)
            throws InterruptedException {
        Taker.Turn turn = taker.take(inFlight, seconds);
        granted.merge(taker, turn.granted(), Long::sum);
        return turn;
    }

    /** With few requests first, since the JIT starves behind many busy threads. */
    private static boolean warm(Taker taker, Map<Taker, Long> granted) throws IOException, InterruptedException {
        System.err.println("  warming " + taker.title());
        int seconds = 0;
        for (int inFlight : new int[] {8, IN_FLIGHT, 1}) {
            Plateau plateau = new Plateau(2);
            while (!plateau.reached()) {
                if (seconds++ == MOST_WARM_UP_SECONDS) {
                    return false;
                }
                long before = Proc.compilerMillis(taker.pid());
                plateau.add(take(taker, inFlight, 1, granted).rate(), Proc.compilerMillis(taker.pid()) - before);
            }
        }
        return true;
    }

    private static Figures turn(Taker taker, Run run, Map<Taker, Long> granted) throws InterruptedException {
        double server = cpuMicros(taker.pid());
        double store = cpuMicros(taker.stores());
        Taker.Turn crowded = take(taker, IN_FLIGHT, run.options().seconds, granted);
        return new Figures(
                crowded.rate(),
                (cpuMicros(taker.pid()) - server) / (double) crowded.granted(),
                (cpuMicros(taker.stores()) - store) / (double) crowded.granted(),
                take(taker, 1, 1, granted).medianMicros());
    }

    private static double cpuMicros(List<Redis> stores) {
        return stores.stream().mapToDouble(redis -> cpuMicros(redis.pid())).sum();
    }

    private static double cpuMicros(long pid) {
        return (double) ProcessHandle.of(pid)
                        .orElseThrow()
                        .info()
                        .totalCpuDuration()
                        .orElseThrow()
                        .toNanos()
                / 1e3;
    }

    /** Also stops it, after which its change log is complete. */
    private static void audit(Taker taker, long granted, Run run) throws IOException {
        run.report()
                .check(
                        taker.taken() == granted,
                        taker.title() + " granted another number of tokens than left its stock");
        taker.close();
        if (taker instanceof ServerTaker served && served.isFairing()) {
            try (Stream<String> lines = Files.lines(served.server().home().resolve(Stock.CHANGE_LOG))) {
                run.report()
                        .check(
                                lines.count() == granted + served.keys().size(),
                                "The change log does not have a line for each take");
            }
            Scratch.delete(served.server().home());
        }
    }

    private static void report(Case chosen, Map<Taker, List<Figures>> results, Set<Taker> cold, Run run) {
        Table table = new Table(
                1, List.of("Way", "Takes/s", "Its CPU µs a take", "Redis's CPU µs a take", "One client's median µs"));
        Map<String, List<Figures>> byTitle = new LinkedHashMap<>();
        results.forEach((taker, rounds) -> {
            byTitle.put(taker.title(), rounds);
            table.add(List.of(
                    taker.title() + (cold.contains(taker) ? " (not warm)" : ""),
                    format("%,.0f", Spread.of(each(rounds, Figures::rate)).median()),
                    format(
                            "%.1f",
                            Spread.of(each(rounds, Figures::serverMicros)).median()),
                    format("%.1f", Spread.of(each(rounds, Figures::redisMicros)).median()),
                    format("%.0f", Spread.of(each(rounds, Figures::aloneMicros)).median())));
        });
        run.report().print(chosen.title() + ", " + IN_FLIGHT + " in flight, " + run.mode(), table);
        for (Comparison compared : comparisons()) {
            List<Figures> ours = byTitle.get(compared.ours.title());
            List<Figures> theirs = byTitle.get(compared.theirs);
            if (ours == null || theirs == null) {
                continue;
            }
            Spread rates = Ratio.divide(each(ours, Figures::rate), each(theirs, Figures::rate));
            run.report()
                    .ratio(
                            chosen,
                            run.mode(),
                            "Takes/s",
                            compared.ours.title() + " ÷ " + compared.theirs,
                            rates,
                            compared.target,
                            cold.isEmpty());
            if (compared.ours.equals(Catalog.TOKENS) && compared.theirs.startsWith("Netty")) {
                Spread times = Ratio.divide(each(theirs, Figures::aloneMicros), each(ours, Figures::aloneMicros));
                run.report()
                        .ratio(
                                chosen,
                                run.mode(),
                                "One client's median",
                                compared.theirs + " ÷ Fairing",
                                times,
                                new Ratio.Target(1 / 1.3, OptionalDouble.empty()),
                                cold.isEmpty());
            }
        }
    }

    private static List<Double> each(List<Figures> rounds, Function<Figures, Double> figure) {
        return rounds.stream().map(figure).toList();
    }
}
