package dev.fairing.trial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.fairing.load.run.Pace;
import dev.fairing.reports.Document;
import dev.fairing.requests.log.AccessLog;
import dev.fairing.trial.CacheReplay.Life;
import dev.fairing.trial.CacheReplay.Setting;
import dev.fairing.trial.profile.Costs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the trial advises for a given log and given figures. */
class CacheAdviceTest {
    private static final Instant START = Instant.parse("2026-12-29T10:00:00Z");
    private static final List<Route> ROUTES = List.of(
            route("GET", "/items", "Items#list"),
            route("GET", "/items/{id}", "Items#find"),
            route("POST", "/items", "Items#add"),
            route("POST", "/orders", "Orders#add"),
            route("GET", "/clock", "Clock#now"),
            route("*", "/shops/{id}/...", "Shops#shop"));

    @TempDir
    Path folder;

    private final List<String> lines = new ArrayList<>();

    private static Route route(String method, String path, String target) {
        return new Route(method, path, target, "direct", List.of(), Map.of());
    }

    private void log(long millis, int client, String request, int status) {
        lines.add("10.0.%d.%d - - [%s] \"%s HTTP/1.1\" %d 5"
                .formatted(client / 256, client % 256, START.plusMillis(millis), request, status));
    }

    private CacheReplay replay() throws IOException {
        CacheReplay replay = new CacheReplay(ROUTES);
        new AccessLog(Files.write(folder.resolve("access.log"), lines)).readWithTimes(request -> {
            replay.add(request);
            return true;
        });
        return replay;
    }

    /** Each request costs 2 ms, of which a hit saves three quarters. */
    private String report() throws IOException {
        Costs costs = new Costs();
        costs.add("shop/Shop.list_[j] 75");
        costs.add("dev/fairing/netty/Port.read_[j];recv 25");
        List<String> names = List.of("GET /items", "GET /items/{id}", "GET /clock", "GET /shops/{id}/hours");
        Rounds rounds = new Rounds();
        names.forEach(name -> rounds.alone().put(name, TrialReportTest.rounds(2).flatOut()));
        Speeds speeds = new Speeds(
                rounds,
                rounds,
                names,
                100,
                new Pace(0, 1, 1, 1, 4, 1),
                names.stream().collect(Collectors.toMap(name -> name, name -> costs)),
                List.of());
        Document document = new Document("");
        new CacheReport(CacheAdvice.of(
                        replay(),
                        speeds,
                        samples -> samples.containsKey("Clock#now") ? Map.of("Clock#now", "it varies") : Map.of()))
                .addTo(document);
        return document.toText();
    }

    @Test
    void theHitRateOfRandomArrivalsIsThatOfTheoryInEitherOrder() throws IOException {
        SplittableRandom random = new SplittableRandom(26);
        double millis = 0;
        for (int i = 0; i < 10_000; i++) {
            millis += 500 * random.nextExponential();
            log((long) millis, random.nextInt(20), "GET /items?page=1", 200);
        }
        for (int order = 0; order < 2; order++) {
            CacheReplay.Reads reads = replay().reads.get("Items#list");
            // After each miss, all that come within the time are hits: 2 a second in all, and 0.1 for each client.
            Map.of(Life.SECOND, 1, Life.TEN_SECONDS, 10, Life.MINUTE, 60).forEach((life, seconds) -> {
                assertThat(reads.hitRate(new Setting(life, true)))
                        .isCloseTo(2.0 * seconds / (1 + 2.0 * seconds), within(0.02));
                assertThat(reads.hitRate(new Setting(life, false)))
                        .isCloseTo(0.1 * seconds / (1 + 0.1 * seconds), within(0.02));
            });
            Collections.reverse(lines);
        }
    }

    @ParameterizedTest
    @CsvSource({"POST /items, 201, 0", "POST /items, 422, 0.5", "POST /orders, 201, 0.5"})
    void aSuccessfulWriteToTheClassEndsTheHits(String write, int status, double rate) throws IOException {
        log(0, 1, "GET /items/1", 200);
        log(1, 1, write, status);
        log(2, 1, "GET /items/1", 200);
        assertThat(replay().reads.get("Items#find").hitRate(new Setting(Life.MINUTE, true)))
                .isEqualTo(rate);
    }

    @Test
    void theFlagHasTheShortestTimeThatPaysAndSharedComesApart() throws IOException {
        for (int i = 0; i < 1200; i++) {
            log(500L * i, 1, "GET /items", 200);
            log(500L * i, i, "GET /items/7", 200);
            log(500L * i, 1, "GET /clock", 200);
            log(500L * i, 1, "GET /shops/1/hours", 200);
        }
        assertThat(report())
                .containsPattern("Items#list +1,200 +2 ms +1s +50% +750 .s +50%")
                .containsPattern("Items#find +1,200 +2 ms +1s +0% ")
                .containsPattern("This flag would save about 18% of the reads' CPU\\s+-Dfairing.cache=Items#list=10s\n")
                .containsPattern("same for every caller.*\\s+-Dfairing.cache=Items#list=10s,Items#find=10s:shared\n")
                .contains(
                        "Clock#now is left out, as it varies.",
                        "Shops#shop is left out, as it is a locator",
                        "What a log cannot tell")
                .doesNotContain("Clock#now=", "only one client", "whole seconds");
    }

    @ParameterizedTest
    @CsvSource({
        "HEAD, /items/?a=/b, Items#list",
        "GET, /items;v=1/7, Items#find",
        "GET, /items/7/lines,",
        "PUT, /shops/1/a/b, Shops#shop",
        "PUT, /items,"
    })
    void aRequestBelongsToItsRoute(String method, String target, @Nullable String name) {
        assertThat(new RouteFinder(ROUTES).find(method, target).map(Route::target))
                .isEqualTo(Optional.ofNullable(name));
    }

    @Test
    void requestsThatNeverRepeatGetNoFlag() throws IOException {
        IntStream.range(0, 100).forEach(i -> log(1000L * i, 1, "GET /items/" + i, 200));
        assertThat(report())
                .contains("Too few requests repeat", "only one client", "whole seconds")
                .doesNotContain("-Dfairing.cache");
    }

    @Test
    void aLogWithoutTimesOrQueriesSaysSo() throws IOException {
        lines.add("- [t] \"GET /items HTTP/1.1\" 200 5");
        assertThat(report())
                .contains("without a time that can be read were left out: 1")
                .doesNotContain("-Dfairing.cache");
        lines.add("{\"method\":\"GET\",\"uri\":\"/items\",\"status\":200,\"timestamp\":1798538400123}");
        assertThat(report()).contains("records no queries");
    }
}
