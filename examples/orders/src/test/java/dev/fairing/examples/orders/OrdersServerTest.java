package dev.fairing.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.testkit.Browser;
import dev.fairing.testkit.Nginx;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.chrome.ChromeDriver;

class OrdersServerTest {
    private static final String ORDER = "{\"item\":\"Kettle \\\"Zo\\u00eb\\\"\\n\",\"quantity\":1}";
    private static final String JSON = "Content-Type: application/json";

    @TempDir
    Path folder;

    private Issuer issuer;
    private String login;

    @BeforeEach
    void start() throws Exception {
        issuer = new Issuer();
        login = "Authorization: Bearer " + issuer.token(claims -> claims);
    }

    @AfterEach
    void stop() {
        issuer.close();
    }

    @Test
    @Tag("slow")
    void behindNginxARollingRestartLosesNoOrder() throws Exception {
        AtomicBoolean running = new AtomicBoolean(true);
        List<RawReply> replies = new CopyOnWriteArrayList<>();
        ExecutorService clients = Executors.newCachedThreadPool();
        try (Pod first = new Pod(folder, issuer);
                Pod second = new Pod(folder, issuer);
                Nginx nginx = new Nginx(folder, first.port, second.port)) {
            assertThat(RawClient.call(nginx.port(), "POST /orders", ORDER, JSON).status())
                    .isEqualTo(401);
            assertThat(RawClient.call(nginx.port(), "GET /orders/1", null, login)
                            .status())
                    .isEqualTo(403);
            assertThat(RawClient.call(nginx.port(), "GET /openapi.json", null).text())
                    .contains("/orders/{id}");
            List<CompletableFuture<Void>> load = IntStream.range(0, 8)
                    .mapToObj(n -> CompletableFuture.runAsync(
                            () -> {
                                List<RawReply> own = new ArrayList<>();
                                try (RawClient client = new RawClient(nginx.port())) {
                                    while (running.get()) {
                                        own.add(client.send(RawClient.request("POST /orders", ORDER, JSON, login))
                                                .read());
                                    }
                                }
                                replies.addAll(own);
                            },
                            clients))
                    .toList();
            for (Pod pod : List.of(first, second)) {
                await().atMost(Duration.ofSeconds(30))
                        .until(() -> pod.errorOutput().contains("ordered"));
                pod.stop();
                pod.start();
            }
            running.set(false);
            load.forEach(CompletableFuture::join);
            List<JsonNode> requests = new ArrayList<>();
            List<JsonNode> events = new ArrayList<>();
            for (Pod pod : List.of(first, second)) {
                pod.stop();
                requests.addAll(pod.accessLog());
                events.addAll(pod.applicationLog());
            }
            // nginx says that its clients came by https.
            assertThat(replies)
                    .hasSizeGreaterThan(100)
                    .allMatch(reply ->
                            reply.status() == 201 && reply.header("Location").startsWith("https://"));
            List<String> ids = replies.stream()
                    .map(reply -> reply.header("X-Request-Id"))
                    .sorted()
                    .toList();
            assertThat(requests.stream()
                            .filter(line -> line.get("status").asInt() == 201)
                            .map(line -> line.get("requestId").asText())
                            .sorted()
                            .toList())
                    .isEqualTo(ids);
            assertThat(events.stream()
                            .filter(line -> line.get("message").asText().equals("ada ordered Kettle \"Zoë\"\n"))
                            .map(line -> line.get("requestId").asText())
                            .sorted()
                            .toList())
                    .isEqualTo(ids);
            assertThat(events.stream()
                            .map(line -> line.get("message").asText())
                            .filter(message -> message.startsWith("Closed with"))
                            .mapToInt(message -> Integer.parseInt(message.replaceAll("\\D", "")))
                            .sum())
                    .isEqualTo(ids.size());
        } finally {
            running.set(false);
            clients.shutdown();
        }
    }

    @Test
    @Tag("slow")
    void theAgentGetsOneSpanForEachRequest() throws Exception {
        try (Pod pod = new Pod(
                folder,
                issuer,
                "-javaagent:" + Path.of("target/opentelemetry.jar").toAbsolutePath(),
                "-Dotel.traces.exporter=logging-otlp",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none",
                "-Dotel.bsp.schedule.delay=100")) {
            String trace = "0af7651916cd43dd8448eb211c80319c";
            assertThat(RawClient.call(
                                    pod.port,
                                    "POST /orders",
                                    ORDER,
                                    JSON,
                                    login,
                                    "traceparent: 00-" + trace + "-b7ad6b7169203331-01")
                            .status())
                    .isEqualTo(201);
            await().until(() -> pod.errorOutput().contains("\"name\":\"POST /orders\""));
            pod.stop();
            List<JsonNode> spans = new ArrayList<>();
            for (String line : pod.errorOutput()
                    .lines()
                    .filter(each -> each.contains("\"scopeSpans\""))
                    .toList()) {
                new ObjectMapper()
                        .readTree(line.substring(line.indexOf("{\"resource")))
                        .findValues("spans")
                        .forEach(list -> list.forEach(spans::add));
            }
            // 2 is a server's span, and 3 a client's: the agent's own, for the key set that the login has fetched.
            JsonNode server = spans.stream()
                    .filter(span -> span.get("kind").asInt() == 2)
                    .findFirst()
                    .orElseThrow();
            assertThat(spans)
                    .map(span ->
                            span.get("kind").asInt() + " " + span.get("traceId").asText() + " "
                                    + span.get("parentSpanId").asText())
                    .containsExactlyInAnyOrder(
                            "2 " + trace + " b7ad6b7169203331",
                            "3 " + trace + " " + server.get("spanId").asText());
            assertThat(pod.errorOutput()).containsPattern("ada ordered.*\"traceId\":\"" + trace);
        }
    }

    @Test
    @Tag("slow")
    void aBrowserLetsOnlyTheShopsPagesOrder() throws Exception {
        String script = """
                fetch(arguments[0], {method: 'POST', body: arguments[1], headers: {'Content-Type': 'application/json', Authorization: arguments[2]}})
                    .then(reply => reply.status + ' ' + reply.headers.has('Location') + ' ' + reply.headers.has('X-Request-Id'), () => 'blocked')
                    .then(arguments[3]);
                """;
        ChromeDriver browser = Browser.start();
        try (Pod pod = new Pod(folder, issuer);
                Issuer otherSite = new Issuer()) {
            Function<String, Object> order = authorization -> browser.executeAsyncScript(
                    script, "http://127.0.0.1:" + pod.port + "/orders", ORDER, authorization);
            browser.get(issuer.origin());
            assertThat(order.apply(login.replace("Authorization: ", ""))).isEqualTo("201 true true");
            assertThat(order.apply("Bearer forged")).isEqualTo("401 false true");
            browser.get(otherSite.origin());
            assertThat(order.apply(login.replace("Authorization: ", ""))).isEqualTo("blocked");
        } finally {
            browser.quit();
        }
    }
}
