package dev.fairing.dropwizard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.fairing.testkit.Keys;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.RawClient;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With a real tracing agent, every lane gives the spans that stock Dropwizard gives. */
@Tag("slow")
class AgentsTest {
    private static final String REMOTE_TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
    private static final String REMOTE_SPAN = "00f067aa0ba902b7";

    /** They differ between any two processes or connections, or hold a stack trace. */
    private static final Pattern INCIDENTAL = Pattern.compile(
            "thread\\..*|.*peer\\.port|runtime-id|_dd\\..*|error\\.stack|network\\.protocol\\.version|process_id");

    /** All go over one connection, so that a trace that is left behind would show in the next. */
    private static final List<Probe> PROBES = List.of(
            Probe.get("/api/orders/1?"),
            Probe.get("/api/orders/2?", "traceparent: 00-" + REMOTE_TRACE + "-" + REMOTE_SPAN + "-01"),
            Probe.get(
                    "/api/orders/3?",
                    "X-Forwarded-For: 192.0.2.7",
                    "X-Forwarded-Proto: https",
                    "X-Forwarded-Host: shop.test"),
            Probe.get("/api/orders/4;bridged?"),
            Probe.call("POST /api/orders?", "body"),
            Probe.call("PUT /api/orders?", "body"),
            Probe.get("/api/orders/quick?"),
            Probe.get("/api/orders/pinned?"),
            Probe.get("/api/orders/broken?"),
            Probe.get("/api/orders/status/204?"),
            Probe.get("/api/orders/status/503?"),
            Probe.get("/api/orders/streamed?", "Accept-Encoding: gzip"),
            Probe.get("/api/orders/suspended?"),
            Probe.get("/api/orders/suspended?fail=true&"),
            Probe.get("/api/orders/late?"),
            Probe.get("/api/orders/stage?"),
            Probe.get("/api/orders/5/lines/6?"),
            Probe.get("/api/orders/guarded/7?"),
            Probe.get("/api/orders/guarded/8?refuse&"),
            Probe.get("/api/missing?"),
            Probe.get("/outside?"),
            Probe.get("/api/orders/guarded/9?throw&"));

    @TempDir
    static Path folder;

    private static Keys keys;
    private static HttpServer downstream;

    /** What an agent has seen of one service. */
    private record Seen(List<String> traces, List<String> measuredRoutes, String output) {}

    @BeforeAll
    static void startDownstream() throws Exception {
        keys = Keys.create(folder, "server");
        downstream = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        downstream.createContext("/downstream", exchange -> {
            byte[] header = String.valueOf(exchange.getRequestHeaders().getFirst("traceparent"))
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(200, header.length);
            exchange.getResponseBody().write(header);
            exchange.close();
        });
        downstream.start();
    }

    @AfterAll
    static void stopDownstream() {
        downstream.stop(0);
    }

    @ParameterizedTest
    @EnumSource
    @Timeout(400)
    void spansLogLinesAndOutgoingCallsAreThoseOfStock(Agent agent) throws Exception {
        Seen stock = run(agent, Way.STOCK);
        assertThat(stock.traces).hasSize(PROBES.size() + 2);
        assertThat(stock.traces.get(1))
                .containsPattern("GET (/api)?/orders/\\{id}")
                .contains("=200", "under the client's span", "logged in the trace", "sent its own span");
        assertThat(stock.measuredRoutes.contains("/api/orders/{id} 200")).isEqualTo(agent == Agent.OPENTELEMETRY);

        Seen connector = run(agent, Way.CONNECTOR);
        assertThat(connector.output)
                .containsPattern(
                        agent == Agent.OPENTELEMETRY
                                ? "direct .* the hooks of OpenTelemetry's agent"
                                : "filtered .* Datadog's agent")
                .doesNotContain("does not know the Java agent");
        SoftAssertions all = new SoftAssertions();
        for (Map.Entry<String, Seen> other :
                Map.of("connector", connector, "bundle", run(agent, Way.BUNDLE)).entrySet()) {
            for (int i = 0; i < stock.traces.size(); i++) {
                all.assertThat(other.getValue().traces.get(i))
                        .as(other.getKey())
                        .isEqualTo(stock.traces.get(i));
            }
            all.assertThat(other.getValue().traces).as(other.getKey()).hasSameSizeAs(stock.traces);
            all.assertThat(other.getValue().measuredRoutes).as(other.getKey()).isEqualTo(stock.measuredRoutes);
        }
        all.assertAll();
    }

    private static Seen run(Agent agent, Way way) throws Exception {
        int securePort = Ports.free();
        String secure = "  - {type: %s, port: %d, bindHost: 127.0.0.1, keyStorePath: '%s', keyStorePassword: %s}"
                .formatted(
                        way == Way.CONNECTOR ? "fairing-https" : "https", securePort, keys.keyStore(), Keys.PASSWORD);
        List<String> options =
                new ArrayList<>(agent.options(downstream.getAddress().getPort()));
        options.add("-Ddownstream=" + downstream.getAddress().getPort());
        try (ChildService service =
                new ChildService(way, folder, ChildService.YAML.replace("#connectors", secure), options)) {
            int number = 0;
            try (RawClient client = new RawClient(service.port)) {
                for (Probe probe : PROBES) {
                    client.send(RawClient.request(
                                    probe.line() + "probe=" + number++,
                                    probe.body(),
                                    probe.headers().toArray(String[]::new)))
                            .read();
                }
            }
            // On Fairing's connector, the second speaks HTTP/2.
            for (HttpClient.Version version : List.of(HttpClient.Version.HTTP_1_1, HttpClient.Version.HTTP_2)) {
                HttpRequest request = HttpRequest.newBuilder(
                                URI.create("https://localhost:" + securePort + "/api/orders/10?probe=" + number++))
                        .build();
                HttpClient.newBuilder()
                        .version(version)
                        .sslContext(keys.clientContext(null))
                        .build()
                        .send(request, HttpResponse.BodyHandlers.discarding());
            }
            // A span ends after its reply, and the agent loses one that ends during the stop.
            String last = "probe=" + (number - 1);
            await().atMost(Duration.ofSeconds(30))
                    .ignoreExceptions()
                    .until(() -> agent.spans(service.output()).toString().contains(last));
            service.terminate();
            String output = service.output();
            List<String> traces =
                    agent.spans(output).stream().collect(Collectors.groupingBy(Agent.Span::trace)).values().stream()
                            .map(spans -> describe(spans, output).replace(Integer.toString(securePort), "PORT"))
                            .sorted()
                            .toList();
            return new Seen(traces, Agent.measuredRoutes(output), output);
        }
    }

    /** One trace without its ids, starting with the number of its probe. */
    private static String describe(List<Agent.Span> spans, String output) {
        Map<String, String> names = new HashMap<>(Map.of(REMOTE_SPAN, "the client's span"));
        spans.forEach(span -> names.put(span.id(), span.facts().get("name")));
        spans.forEach(span -> span.facts().keySet().removeIf(INCIDENTAL.asMatchPredicate()));
        String text = spans.stream()
                .map(span -> span.facts() + " under " + names.getOrDefault(span.parent(), "nothing") + "\n")
                .sorted()
                .collect(Collectors.joining());
        Matcher probe = Pattern.compile("probe=(\\d+)").matcher(text);
        if (!probe.find()) {
            return "stray " + text;
        }
        Matcher line = Pattern.compile("\\[(\\w*)] PROBE " + probe.group(1) + " sent (.*)")
                .matcher(output);
        String trace = spans.get(0).trace();
        if (line.find()) {
            text += line.group(1).endsWith(trace) ? "logged in the trace, " : "logged outside the trace, ";
            text += spans.stream().anyMatch(span -> line.group(2).contains(trace + "-" + span.id()))
                    ? "sent its own span"
                    : "sent no span of its own";
        }
        return "%02d %s".formatted(Integer.parseInt(probe.group(1)), text);
    }

    @Test
    void datadogsSecurityChecksKeepEveryRouteOnJersey() throws Exception {
        List<String> options =
                new ArrayList<>(Agent.DATADOG.options(downstream.getAddress().getPort()));
        options.add("-Ddd.iast.enabled=true");
        try (ChildService service = new ChildService(Way.CONNECTOR, folder, ChildService.YAML, options)) {
            assertThat(service.get("/api/load").summary()).isEqualTo("200 pong");
            await().untilAsserted(() -> assertThat(service.output())
                    .contains("Every route stays on Jersey, as Datadog's security checks may be on"));
        }
    }

    /** The whole of an agent that Fairing does not know. */
    public static final class Stranger {
        public static void premain(String options) {}
    }

    @Test
    void anUnknownAgentKeepsEveryRouteOnJerseyUntilItIsVouchedFor() throws Exception {
        Path jar = folder.resolve("stranger.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Stranger.class.getName());
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        String option = "-javaagent:" + jar + "=key=secret";

        try (ChildService service = new ChildService(Way.CONNECTOR, folder, ChildService.YAML, List.of(option))) {
            await().untilAsserted(() -> assertThat(service.output())
                    .contains("Every route stays on Jersey, as the Java agent stranger.jar")
                    .doesNotContain("secret"));
        }
        try (ChildService service =
                new ChildService(Way.CONNECTOR, folder, ChildService.YAML, List.of(option, "-Dfairing.lane=jersey"))) {
            assertThat(service.get("/api/load").summary()).isEqualTo("200 pong");
            service.terminate();
            assertThat(service.output())
                    .contains("Every route stays on Jersey", "-Dfairing.lane is jersey")
                    .doesNotContain("secret");
        }
        try (ChildService service = new ChildService(
                Way.CONNECTOR, folder, ChildService.YAML, List.of(option, "-Dfairing.harmlessAgents=other, strange"))) {
            assertThat(service.admin("GET /fairing").text())
                    .contains("\"lane\" : \"direct\"")
                    .doesNotContain("stranger");
        }
    }
}
