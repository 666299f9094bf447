package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;
import static java.util.Objects.requireNonNull;

import dev.fairing.bench.resources.Setup;
import dev.fairing.bench.resources.Stock;
import dev.fairing.testkit.Redis;
import dev.fairing.tokens.TokenClient;
import dev.fairing.tokens.TokenRequest;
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

/** Token servers in turn on one Redis, crowded and then with a single client. Three processes share the work, so nothing is pinned. */
record Takes(Call firstCall) implements Work {
    private static final int IN_FLIGHT = 256;
    private static final long STOCK = 2_000_000_000;
    private static final int MOST_WARM_UP_SECONDS = 120;

    private record Figures(double rate, double serverMicros, double redisMicros, double aloneMicros) {}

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
        try (Redis redis = Redis.start(run.scratch())) {
            List<Taker> takers = new ArrayList<>();
            for (Server server : chosen.servers()) {
                takers.add(stocked(run.launcher().launch(withRedis(server, redis), run), redis));
            }
            redis.call("SET " + RedissonTaker.KEY + " " + STOCK);
            takers.add(new RedissonTaker(redis.uri()));
            Map<Taker, Long> granted = new HashMap<>();
            Set<Taker> cold = new HashSet<>();
            for (Taker taker : takers) {
                if (!warm(taker, granted)) {
                    cold.add(taker);
                }
            }
            Map<Taker, List<Figures>> results = Rounds.of(takers, run, taker -> turn(taker, redis, run, granted));
            for (Taker taker : takers) {
                taker.close();
                audit(taker, requireNonNull(granted.get(taker)), redis, run);
            }
            report(chosen, results, cold, run);
        }
    }

    private static Server withRedis(Server server, Redis redis) {
        return server.sibling(server.name(), server.title(), "-D" + Stock.REDIS_PROPERTY + "=" + redis.uri());
    }

    private static Taker stocked(RunningServer server, Redis redis) {
        String key = server.server().name();
        if (!key.equals(Catalog.TOKENS.name())) {
            redis.call("SET " + key + " " + STOCK);
            return new ServerTaker(server, "GET " + key);
        }
        Taker taker = new ServerTaker(server, "HGET fairing:{tokens:" + key + "}:stock remaining");
        try (TokenClient client =
                TokenClient.builder(Setup.HOST + ":" + server.client().port()).start()) {
            client.send(TokenRequest.register(key, STOCK)).join();
        }
        return taker;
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

    private static Figures turn(Taker taker, Redis redis, Run run, Map<Taker, Long> granted)
            throws InterruptedException {
        double server = cpuMicros(taker.pid());
        double store = cpuMicros(redis.pid());
        Taker.Turn crowded = take(taker, IN_FLIGHT, run.options().seconds, granted);
        return new Figures(
                crowded.rate(),
                (cpuMicros(taker.pid()) - server) / (double) crowded.granted(),
                (cpuMicros(redis.pid()) - store) / (double) crowded.granted(),
                take(taker, 1, 1, granted).medianMicros());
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

    private static void audit(Taker taker, long granted, Redis redis, Run run) throws IOException {
        run.report()
                .check(
                        redis.call(taker.count()).contains("\n" + (STOCK - granted) + "\r"),
                        taker.title() + " granted another number of tokens than left its stock");
        if (taker instanceof ServerTaker served && taker.title().equals(Catalog.TOKENS.title())) {
            try (Stream<String> lines = Files.lines(served.server().home().resolve(Stock.CHANGE_LOG))) {
                run.report().check(lines.count() == granted + 1, "The change log does not have a line for each take");
            }
            Scratch.delete(served.server().home());
            run.report()
                    .print(format(
                            "Fairing granted %.1f million takes, and Redis still held the id of each.\n",
                            (double) granted / 1e6));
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
        List<Figures> ours = byTitle.remove(Catalog.TOKENS.title());
        if (ours == null) {
            return;
        }
        Map<String, Ratio.Target> targets = Map.of(
                Catalog.TOKENS_NETTY.title(), new Ratio.Target(3, OptionalDouble.of(6)),
                Catalog.TOKENS_GATHERED.title(), new Ratio.Target(3, OptionalDouble.of(6)),
                Catalog.TOKENS_SPRING.title(), new Ratio.Target(6, OptionalDouble.of(12)));
        byTitle.forEach((title, theirs) -> {
            Spread rates = Ratio.divide(each(ours, Figures::rate), each(theirs, Figures::rate));
            run.report()
                    .ratio(
                            chosen,
                            run.mode(),
                            "Takes/s",
                            "Fairing ÷ " + title,
                            rates,
                            targets.get(title),
                            cold.isEmpty());
            if (title.startsWith(Catalog.TOKENS_NETTY.title())) {
                Spread times = Ratio.divide(each(theirs, Figures::aloneMicros), each(ours, Figures::aloneMicros));
                run.report()
                        .ratio(
                                chosen,
                                run.mode(),
                                "One client's median",
                                title + " ÷ Fairing",
                                times,
                                new Ratio.Target(1 / 1.3, OptionalDouble.empty()),
                                cold.isEmpty());
            }
        });
    }

    private static List<Double> each(List<Figures> rounds, Function<Figures, Double> figure) {
        return rounds.stream().map(figure).toList();
    }
}
