package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.Probe.get;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairing.dropwizard.wide.ServletFilters;
import dev.fairing.dropwizard.wide.WideApplication;
import dev.fairing.testkit.RawReply;
import io.dropwizard.core.setup.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Runs one wide application three ways, sends each the same requests, and compares all that can be seen of them. The
 * requests are sent before the first test, so each test can be run alone.
 */
@ParameterizedClass
@EnumSource(DifferentialTest.Setup.class)
@Tag("thorough")
class DifferentialTest {
    private static final List<Way> FAIRING = List.of(Way.BUNDLE, Way.CONNECTOR);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** What the application has around its resources. */
    enum Setup {
        /** The usual log, and a servlet filter on one route. */
        PLAIN,
        /** Filters that add headers and an MDC entry, and a JSON log that Fairing writes. */
        OBSERVING_FILTERS,
        /** Filters that wrap the request and the response, and a log that stays with Logback. */
        WRAPPING_FILTERS;

        String logSettings() {
            return switch (this) {
                case PLAIN -> "";
                case OBSERVING_FILTERS -> """
                        layout:
                          type: access-json
                          includes: [method, pathQuery, statusCode, contentLength, remoteAddress, userAgent, serverName]
                          requestHeaders: [X-Probe, accept]
                          responseHeaders: [X-Request-Id, Content-Type, Vary]
                          requestAttributes: [requestId]
                        """;
                case WRAPPING_FILTERS ->
                    "logFormat: '%h \"%r\" %s %b %reqCookie{c} %reqParameter{n} %responseHeader{X-Checksum}'";
            };
        }

        void install(Environment environment) {
            switch (this) {
                case PLAIN -> {}
                case OBSERVING_FILTERS -> ServletFilters.installObserving(environment);
                case WRAPPING_FILTERS -> ServletFilters.installWrapping(environment);
            }
        }

        int generatedRequests() {
            return Integer.getInteger("requests", Effort.of(this == PLAIN ? 2500 : 1000));
        }
    }

    private static final Map<Way, RunningService> SERVICES = new EnumMap<>(Way.class);
    private static final Map<Way, WideApplication> APPLICATIONS = new EnumMap<>(Way.class);
    private static final Map<Way, Map<String, JsonNode>> ROUTES_AFTER_WRITTEN = new EnumMap<>(Way.class);
    private static final List<Probe> SENT = new ArrayList<>();
    private static List<String> writtenDifferences;
    private static List<String> generatedDifferences;

    @Parameter
    Setup setup;

    @BeforeParameterizedClassInvocation
    static void startAndSend(Setup setup, @TempDir Path folder) throws IOException {
        SENT.clear();
        String yaml = RunningService.yamlWith("appender", setup.logSettings())
                + WideApplication.DATABASE.replace("$WAY", "$WAY-" + setup);
        Path own = Files.createDirectory(folder.resolve(setup.name()));
        for (Way way : Way.values()) {
            APPLICATIONS.put(way, new WideApplication(setup::install));
            SERVICES.put(way, new RunningService(way, own, yaml, APPLICATIONS.get(way)));
        }
        List<Probe> written = new ArrayList<>(List.of(get("/mdc"), get("/guice/scoped?a"), get("/guice/servlet")));
        written.addAll(Probes.written());
        writtenDifferences = differences(written);
        FAIRING.forEach(way -> ROUTES_AFTER_WRITTEN.put(way, SERVICES.get(way).routes()));
        generatedDifferences = differences(Probes.generated(Long.getLong("seed", 3), setup.generatedRequests()));
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        SERVICES.values().forEach(RunningService::close);
    }

    @Test
    void writtenRequestsGetTheSameReplies() {
        assertThat(writtenDifferences).isEmpty();
    }

    @Test
    void generatedRequestsGetTheSameReplies() {
        assertThat(generatedDifferences).isEmpty();
    }

    @Test
    void theDatabaseAndTheFiltersHaveDoneTheirWork() {
        assertThat(SERVICES.values()).allSatisfy(service -> {
            assertThat(service.get("/notes").text()).isEqualTo("[\"kept\"]");
            if (setup == Setup.OBSERVING_FILTERS) {
                RawReply reply = service.get("/mdc", "X-Probe: own", "Origin: http://a.test");
                assertThat(reply.text()).isEqualTo("id-own id-own");
                assertThat(reply.headers()).containsKeys("X-Frame-Options", "Access-Control-Allow-Origin");
            } else if (setup == Setup.WRAPPING_FILTERS) {
                RawReply reply = service.get("/guice/scoped?own");
                assertThat(reply.text()).isEqualTo("1 own");
                assertThat(reply.headers()).containsKey("X-Checksum");
            }
        });
    }

    @Test
    void everyRouteHasTakenItsLane() {
        Set<String> onJersey = Set.of("GET /later/events", "GET /later/pinned");
        for (Way way : FAIRING) {
            assertThat(ROUTES_AFTER_WRITTEN.get(way)).hasSizeGreaterThan(45).allSatisfy((route, row) -> {
                String lane = onJersey.contains(route) ? "jersey" : way == Way.BUNDLE ? "filtered" : "direct";
                assertThat(row.get("lane").asText()).as("the lane of %s", route).isEqualTo(lane);
                assertThat(row.get("requests").get(lane).asLong())
                        .as("the requests of %s", route)
                        .isPositive();
                if (!lane.equals("jersey")
                        && !Set.of("POST /values/form", "POST /bodies/order").contains(route)) {
                    assertThat(row.get("requests").get("jersey").asLong())
                            .as("the requests of %s on Jersey", route)
                            .isZero();
                }
            });
        }
        SERVICES.get(Way.CONNECTOR).awaitCount("GET /secured/me", "direct", 6);
    }

    @Test
    void listenersHearTheSameEvents() {
        await().atMost(PATIENCE).untilAsserted(() -> {
            List<String> differences = new ArrayList<>();
            for (int i = 0; i < SENT.size(); i++) {
                for (Way way : FAIRING) {
                    compare(differences, SENT.get(i), way, eventsOf(Way.STOCK, i), eventsOf(way, i));
                }
            }
            assertThat(differences).isEmpty();
        });
        assertThat(eventsOf(Way.CONNECTOR, 3)).contains("REQUEST_MATCHED", "FINISHED");
    }

    private static String eventsOf(Way way, int probe) {
        List<String> events = APPLICATIONS.get(way).journal.of(Integer.toString(probe));
        // When a mapped reply fails too, Jersey maps once more for a reply that it never sends.
        int last = IntStream.range(0, events.size())
                .filter(i -> events.get(i).contains("MAPPED_RESPONSE"))
                .findFirst()
                .orElse(events.size() - 1);
        return String.join("\n", events.subList(0, last + 1));
    }

    @Test
    void metricsHaveTheSameNamesAndCounts() {
        await().atMost(PATIENCE).untilAsserted(() -> {
            Map<String, Long> stock = metricsOf(Way.STOCK);
            assertThat(stock.get("io.dropwizard.jetty.MutableServletContextHandler.requests"))
                    .isGreaterThan(SENT.size() * 2L / 3);
            assertThat(stock.get("dev.fairing.dropwizard.wide.Measured.measured.total"))
                    .isPositive();
            for (Way way : FAIRING) {
                Map<String, Long> here = metricsOf(way);
                // Fairing adds these, which OperatingTest checks.
                here.keySet().removeIf(name -> name.startsWith("fairing."));
                assertThat(here).as(way.name()).containsExactlyInAnyOrderEntriesOf(stock);
            }
        });
    }

    /** Gauges have no count. Loggers are shared within the JVM, and the admin port is asked for more than its metrics. */
    private static Map<String, Long> metricsOf(Way way) {
        Map<String, Long> counts = new TreeMap<>();
        SERVICES.get(way)
                .admin("/metrics")
                .forEach(kind -> kind.properties()
                        .forEach(metric -> counts.put(
                                metric.getKey(), metric.getValue().path("count").asLong())));
        counts.replaceAll(
                (name, count) -> name.startsWith("ch.qos.logback") || name.contains(".localhost.") ? 0 : count);
        return counts;
    }

    @Test
    void theRequestLogHasTheSameLines() {
        await().atMost(PATIENCE).untilAsserted(() -> {
            List<String> stock = linesOf(Way.STOCK);
            assertThat(stock.size()).isGreaterThan(SENT.size() / 2);
            for (Way way : FAIRING) {
                List<String> missing = new ArrayList<>(stock);
                List<String> extra = new ArrayList<>(linesOf(way));
                extra.removeIf(missing::remove);
                // Stock Dropwizard loses the line of a request whose query it cannot decode.
                extra.removeIf(line -> line.matches(".*\\?.*%(?![0-9A-F]{2}).*"));
                assertThat(extra).as("the lines of %s", way).isEqualTo(missing);
            }
        });
    }

    /** Without their times and the admin port's lines. Fairing escapes a quote, which Logback lets end the field. */
    private static List<String> linesOf(Way way) throws IOException {
        return Files.readAllLines(SERVICES.get(way).log, ISO_8859_1).stream()
                .filter(line -> !line.contains("/metrics") && !line.contains("/fairing"))
                .map(line -> line.replaceFirst("\\[\\d\\d/\\w+/\\d{4}:\\d\\d:\\d\\d:\\d\\d \\+0000]", "[]")
                        .replaceFirst(" -?\\d+$", "")
                        .replace("/badMessage HTTP/1.0", "/badMessage HTTP/1.1")
                        .replace("\\\"", "\""))
                .toList();
    }

    private static List<String> differences(List<Probe> probes) {
        List<String> differences = new ArrayList<>();
        for (Probe plain : probes) {
            Probe probe = plain.with("X-Probe: " + SENT.size());
            SENT.add(probe);
            String stock = probe.replyFrom(SERVICES.get(Way.STOCK));
            FAIRING.forEach(way -> compare(differences, probe, way, stock, probe.replyFrom(SERVICES.get(way))));
        }
        return differences;
    }

    private static void compare(List<String> differences, Probe probe, Way way, String stock, String actual) {
        if (!stock.equals(actual)) {
            differences.add("\n" + way + " " + probe + "\n  stock: " + linesOnlyIn(stock, actual) + "\n  here:  "
                    + linesOnlyIn(actual, stock));
        }
    }

    private static String linesOnlyIn(String text, String other) {
        List<String> lines = new ArrayList<>(text.lines().toList());
        other.lines().forEach(lines::remove);
        String all = lines.toString();
        return all.substring(0, Math.min(600, all.length()));
    }
}
