package dev.fairing.dropwizard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairing.dropwizard.wide.WideApplication;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Runs one wide application three ways, sends each the same requests, and compares all that can be seen of them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DifferentialTest {
    private static final List<Way> FAIRING = List.of(Way.BUNDLE, Way.CONNECTOR);
    private static final Map<Way, RunningService> SERVICES = new EnumMap<>(Way.class);
    private static final Map<Way, WideApplication> APPLICATIONS = new EnumMap<>(Way.class);
    private static final List<Probe> SENT = new ArrayList<>();

    @BeforeAll
    static void start(@TempDir Path folder) {
        for (Way way : Way.values()) {
            APPLICATIONS.put(way, new WideApplication());
            SERVICES.put(
                    way,
                    new RunningService(
                            way, folder, RunningService.YAML + WideApplication.DATABASE, APPLICATIONS.get(way)));
        }
    }

    @AfterAll
    static void stop() {
        SERVICES.values().forEach(RunningService::close);
    }

    @Test
    @Order(1)
    void writtenRequestsGetTheSameReplies() throws IOException {
        assertThat(differences(Probes.written())).isEmpty();
        assertThat(SERVICES.values())
                .allSatisfy(service -> assertThat(service.get("/notes").text()).isEqualTo("[\"kept\"]"));
    }

    @Test
    @Order(2)
    void everyRouteHasTakenItsLane() {
        SERVICES.get(Way.CONNECTOR).awaitCount("GET /secured/me", "direct", 6);
        Set<String> onJersey = Set.of("GET /later/events", "GET /later/pinned");
        for (Way way : FAIRING) {
            Map<String, JsonNode> routes = SERVICES.get(way).routes();
            assertThat(routes).hasSizeGreaterThan(45).allSatisfy((route, row) -> {
                boolean filtered = way == Way.BUNDLE || route.endsWith(" /cors") || route.endsWith(" /servlet");
                String lane = onJersey.contains(route) ? "jersey" : filtered ? "filtered" : "direct";
                assertThat(row.get("lane").asText()).as("the lane of %s", route).isEqualTo(lane);

                // A path with an escape goes through Jetty.
                assertThat(row.get("requests")
                                .get(route.endsWith("/a b") ? "filtered" : lane)
                                .asLong())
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
    }

    @Test
    @Order(3)
    void generatedRequestsGetTheSameReplies() {
        assertThat(differences(Probes.generated(Long.getLong("seed", 3), Integer.getInteger("requests", 2500))))
                .isEmpty();
    }

    @Test
    @Order(4)
    void listenersHearTheSameEvents() {
        await().atMost(Duration.ofSeconds(5)).untilAsserted(() -> {
            List<String> differences = new ArrayList<>();
            for (int i = 0; i < SENT.size(); i++) {
                for (Way way : FAIRING) {
                    compare(differences, SENT.get(i), way, eventsOf(Way.STOCK, i), eventsOf(way, i));
                }
            }
            assertThat(differences).isEmpty();
        });
        assertThat(eventsOf(Way.CONNECTOR, 0)).contains("REQUEST_MATCHED", "FINISHED");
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
    @Order(5)
    void metricsHaveTheSameNamesAndCounts() {
        await().atMost(Duration.ofSeconds(5)).untilAsserted(() -> {
            Map<String, Long> stock = metricsOf(Way.STOCK);
            assertThat(stock.get("io.dropwizard.jetty.MutableServletContextHandler.requests"))
                    .isGreaterThan(2000);
            assertThat(stock.get("dev.fairing.dropwizard.wide.Measured.measured.total"))
                    .isPositive();
            FAIRING.forEach(way -> assertThat(metricsOf(way)).as(way.name()).containsExactlyInAnyOrderEntriesOf(stock));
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
    @Order(6)
    void theRequestLogHasTheSameLines() throws IOException {
        List<String> stock = linesOf(Way.STOCK);
        assertThat(stock.size()).isGreaterThan(SENT.size() / 2);
        for (Way way : FAIRING) {
            List<String> lines = linesOf(way);
            List<String> missing = new ArrayList<>(stock);
            List<String> extra = new ArrayList<>(lines);
            extra.removeIf(missing::remove);

            // Stock Dropwizard loses the line of a request whose query it cannot decode.
            extra.removeIf(line -> line.matches(".*\\?.*%(?![0-9A-F]{2}).*"));
            assertThat(extra).as("the lines of %s", way).isEqualTo(missing);
        }
    }

    /** Without their times and the admin port's lines. Fairing escapes a quote, which Logback lets end the field. */
    private static List<String> linesOf(Way way) throws IOException {
        return SERVICES.get(way).logLines().stream()
                .filter(line -> !line.contains("GET /metrics") && !line.contains("GET /fairing"))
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
