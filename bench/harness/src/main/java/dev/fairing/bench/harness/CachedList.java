package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.testkit.RawClient;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The database service's list with and without the reply cache, at three hit rates. Then the same list without a login,
 * beside nginx's cache. The case's servers are stock, the connector, and the connector with the cache.
 */
record CachedList(Call list, Call open, Call firstCall) implements Work {
    private static final int STOCK = 0;
    private static final int UNCACHED = 1;
    private static final int CACHED = 2;

    private record Counts(long hits, long misses) {}

    @Override
    public boolean startsItsServers() {
        return true;
    }

    @Override
    public void measure(Case chosen, List<RunningServer> none, Run run) throws IOException, InterruptedException {
        if (chosen.servers().size() <= CACHED) {
            throw new BenchFailure("The case cache needs the servers dropwizard and connector.");
        }
        Comparison.withDatabase(chosen, firstCall, run, servers -> compare(chosen, servers, run));
    }

    private void compare(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        RunningServer cached = servers.get(CACHED);
        new Load(open, Traffic.CONNECTIONS, null).warm(cached, run.unpinned());
        for (RunningServer server : servers) {
            new Load(list, Traffic.CONNECTIONS, null).warm(server, run.unpinned());
        }
        Table table = new Table(
                2, List.of("Traffic", "Server", "Requests/s", "CPU µs a request", "p99 ms", "Hits", "Resident MB"));
        Map<String, Map<String, Double>> cpu = new LinkedHashMap<>();
        for (Comparison.Row row : List.of(
                new Comparison.Row(
                        "No hits", list, Traffic.withNewUrls(1), new Ratio.Target(0.9, OptionalDouble.of(1))),
                new Comparison.Row(
                        "Nine hits in ten", list, Traffic.withNewUrls(10), new Ratio.Target(6, OptionalDouble.of(10))),
                new Comparison.Row("All hits", list, Traffic.FLAT_OUT, new Ratio.Target(10, OptionalDouble.of(30))))) {
            System.err.println("  " + row.title());
            Counts before = countsOf(cached, "list");
            List<Load.Measured> results = Comparison.measure(chosen, row, servers, run);
            Counts after = countsOf(cached, "list");
            double hitRate = (double) (after.hits - before.hits)
                    / (double) (after.hits + after.misses - before.hits - before.misses);
            for (Load.Measured result : results) {
                String title = result.server().server().title();
                table.add(cells(
                        row.title(),
                        title,
                        result.rounds(),
                        result.server().equals(cached) ? format("%.2f%%", 100 * hitRate) : "",
                        format("%,.0f", result.server().residentMegabytes())));
                cpu.computeIfAbsent(row.title(), unused -> new LinkedHashMap<>())
                        .put(title, result.median(Round::cpuMicrosPerRequest));
                settle(result.server(), list);
            }
            int heldTo = cpu.size() == 1 ? UNCACHED : STOCK;
            for (int other : List.of(STOCK, UNCACHED)) {
                Load.Measured dividend = results.get(other);
                report(
                        chosen,
                        row.title(),
                        dividend.server().server().title(),
                        dividend.rounds(),
                        results.get(CACHED).rounds(),
                        other == heldTo ? row.target() : null,
                        dividend.warm() && results.get(CACHED).warm(),
                        run);
            }
        }
        besideNginx(chosen, servers.get(STOCK), cached, table, run);
        cached.ledger().cacheHits(list.path(), countsOf(cached, "list").hits);
        cached.ledger().cacheHits(open.path(), countsOf(cached, "open").hits);
        run.report().print(chosen.title() + ", " + run.mode(), table);
        run.report().print(run.charts().cpu(chosen, run.mode(), cpu));
    }

    /** nginx stands before stock Dropwizard, whose one reply in 5 s is not counted. */
    private void besideNginx(Case chosen, RunningServer stock, RunningServer cached, Table table, Run run)
            throws IOException, InterruptedException {
        String traffic = "No login, all hits";
        String title = "nginx with `proxy_cache`";
        Comparison.Row row = new Comparison.Row(traffic, open, Traffic.FLAT_OUT, null);
        System.err.println("  " + traffic);
        try (Nginx nginx = Nginx.caching(stock.client(), run);
                AwakeCores awake = new AwakeCores(run.machine())) {
            long first = open.idOf(nginx.client().send(open), title);
            run.report().check(open.idOf(nginx.client().send(open), title) == first, "nginx did not cache the reply");
            boolean warm =
                    Plateau.climb(cached, 2, run.warmUpDeadline(), run, () -> Comparison.round(cached, row, 1, run));
            List<List<Round>> rounds = List.copyOf(Rounds.of(
                            List.of(true, false),
                            run,
                            isNginx -> isNginx
                                    ? roundOf(nginx, run)
                                    : Comparison.round(cached, row, run.options().seconds, run))
                    .values());
            table.add(cells(traffic, title, rounds.get(0), "", ""));
            table.add(cells(traffic, cached.server().title(), rounds.get(1), "", ""));
            report(chosen, traffic, title, rounds.get(0), rounds.get(1), null, warm, run);
        }
        // nginx has asked at most once a second.
        stock.ledger()
                .loaded(open.path(), new WrkResult(0, 0, 0, 0, 0, 0), run.options().rounds * run.options().seconds + 1);
        settle(stock, open);
        settle(cached, open);
    }

    private Round roundOf(Nginx nginx, Run run) throws IOException, InterruptedException {
        ProcessHandle process = ProcessHandle.of(nginx.pid()).orElseThrow();
        Duration before = process.info().totalCpuDuration().orElseThrow();
        WrkResult load = run.wrk()
                .run(
                        nginx.client().url(open.target()),
                        "Accept-Encoding: gzip",
                        Traffic.CONNECTIONS,
                        run.options().seconds,
                        run.machine().wrkCores(run.mode()));
        run.report().check(load.badStatuses() + load.socketErrors() == 0, "nginx gave errors");
        return new Round(
                load, null, process.info().totalCpuDuration().orElseThrow().minus(before));
    }

    private static List<String> cells(String traffic, String server, List<Round> rounds, String hits, String resident) {
        return List.of(
                traffic,
                server,
                format(
                        "%,.0f",
                        Spread.of(rounds.stream()
                                        .mapToDouble(round -> round.load().rate()))
                                .median()),
                format(
                        "%.1f",
                        Spread.of(rounds.stream().mapToDouble(Round::cpuMicrosPerRequest))
                                .median()),
                format(
                        "%.2f",
                        Spread.of(rounds.stream()
                                        .mapToDouble(round -> round.load().p99Micros() / 1e3))
                                .median()),
                hits,
                resident);
    }

    private static void report(
            Case chosen,
            String traffic,
            String title,
            List<Round> theirs,
            List<Round> ours,
            Ratio.@Nullable Target target,
            boolean warm,
            Run run) {
        Function<List<Round>, List<Double>> cpu =
                rounds -> rounds.stream().map(Round::cpuMicrosPerRequest).toList();
        run.report()
                .ratio(
                        chosen,
                        run.mode(),
                        "CPU: " + traffic,
                        title + " ÷ " + chosen.servers().get(CACHED).title(),
                        Ratio.divide(cpu.apply(theirs), cpu.apply(ours)),
                        run.mode() == Mode.PINNED ? target : null,
                        warm);
    }

    /** Checks a reply. A request with a Range always reaches the method, which ignores it, and so reads the method's count. */
    private static void settle(RunningServer server, Call call) throws IOException, InterruptedException {
        server.probe(call);
        server.settle(call.with("Range", "bytes=0-"));
    }

    private static Counts countsOf(RunningServer server, String method) throws IOException {
        JsonNode page = new ObjectMapper()
                .readTree(
                        RawClient.call(server.adminPort(), "GET /fairing", null).bytes());
        server.ledger().uncounted("/fairing");
        JsonNode route = page.path("cache")
                .valueStream()
                .filter(each -> each.path("target").asText().endsWith("#" + method))
                .findFirst()
                .orElseThrow();
        return new Counts(route.path("hits").asLong(), route.path("misses").asLong());
    }
}
