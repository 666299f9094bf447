package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Counter;
import dev.fairing.testkit.Manual;
import dev.fairing.testkit.Nginx;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every request that a stopping service has accepted gets one reply and one log line. */
@Tag("thorough")
class StopTest extends ServiceTest {
    @Test
    void aStopAnswersAndLogsTheRequestsInFlightEvenIfTheyNeedJettysErrorPage() throws Exception {
        RunningService service = start(Way.CONNECTOR, YAML);
        int port = service.port();
        try (RawClient plain = new RawClient(port).send(RawClient.request("GET /held", null));
                RawClient error = new RawClient(port).send(RawClient.request("GET /held?status=404", null));
                RawClient bridged = new RawClient(port).send(RawClient.request("GET /%68eld/../held", null))) {
            bridged.read();
            sample.entered.acquire(2);
            CompletableFuture<Void> stopped = CompletableFuture.runAsync(service::close);
            assertThat(bridged.isClosedByServer()).isTrue();
            assertThatThrownBy(() -> new RawClient(port).close()).hasCauseInstanceOf(ConnectException.class);
            sample.release.release(2);
            assertThat(plain.read().summary()).isEqualTo("200 released");
            assertThat(error.read().summary()).startsWith("404 <html>");
            plain.shutdownOutput();
            error.shutdownOutput();
            stopped.get();
        }
        assertThat(service.logLines()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/held", "/held;bridged"})
    void afterTheGracePeriodARequestGets503WhetherItRunsOrWaits(String target) throws Exception {
        RunningService service = start(Way.CONNECTOR, yamlWith("server", "shutdownGracePeriod: 200ms\nmaxThreads: 8"));
        List<RawClient> clients = service.sendOnEach(target, 10);
        sample.entered.acquire(8);
        outlastGracePeriod(service);

        assertThat(clients)
                .map(RawClient::read)
                .allSatisfy(reply -> assertThat(reply.status() + " " + reply.header("Connection"))
                        .isEqualTo("503 close"));
        clients.forEach(RawClient::close);
        assertThat(sample.entered.availablePermits()).isZero();
        assertThat(service.logLines()).hasSize(10).allMatch(line -> line.contains(target + " HTTP/1.1\" 503"));
    }

    @Test
    void aRequestThatWasCutOffIsNotLoggedOrCountedAgainForJettysErrorPage() throws Exception {
        RunningService service =
                start(Way.CONNECTOR, yamlWith("server", "shutdownGracePeriod: 200ms\nmetricPrefix: web"));
        Counter active = service.environment().metrics().counter("web.active-requests");
        try (RawClient client = new RawClient(service.port()).send(RawClient.request("GET /held?status=404", null))) {
            sample.entered.acquire();
            assertThat(active.getCount()).isOne();
            CompletableFuture<Void> stopped = CompletableFuture.runAsync(() -> outlastGracePeriod(service));
            assertThat(client.read().status()).isEqualTo(503);
            await().pollInterval(Duration.ofMillis(10)).until(() -> active.getCount() == 0);
            sample.release.release();
            stopped.get();
        }
        assertThat(service.logLines()).singleElement().asString().contains("HTTP/1.1\" 503");
        assertThat(active.getCount()).isZero();
    }

    private static void outlastGracePeriod(RunningService service) {
        try {
            service.close();
        } catch (RuntimeException e) {
            // Jetty reports a grace period that has run out, if it notices before the connector does.
            assertThat(e).hasRootCauseInstanceOf(TimeoutException.class);
        }
    }

    @Test
    void aRequestOnAnIdleConnectionIsStillAnsweredAndToldToClose() throws Exception {
        RunningService service = start(Way.CONNECTOR, YAML);
        int port = service.port();
        try (RawClient client = new RawClient(port)) {
            client.send(RawClient.request("GET /text", null)).read();
            CompletableFuture<Void> stopped = CompletableFuture.runAsync(service::close);
            await().pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(20))
                    .untilAsserted(() -> assertThatThrownBy(() -> new RawClient(port).close()));

            // As on Jetty, the port closes a moment before the open connections hear of the stop.
            RawReply last;
            do {
                last = client.send(RawClient.request("PUT /text", "last")).read();
                assertThat(last.summary()).isEqualTo("200 last");
            } while (last.header("Connection") == null && !stopped.isDone());
            assertThat(last.header("Connection")).isEqualTo("close");
            client.shutdownOutput();
            stopped.get();
        }
    }

    /** nginx does not send a POST twice, so each that a closing connection loses would be a 502. */
    @ParameterizedTest
    @ValueSource(strings = {"/text", "/text;bridged"})
    @Tag("slow")
    void aStopBehindNginxUnderLoadGivesNo502(String target) throws Exception {
        RunningService stopping = start(Way.CONNECTOR, YAML);
        RunningService staying = start(Way.STOCK, YAML);
        Queue<Integer> statuses = new ConcurrentLinkedQueue<>();
        CompletableFuture<Void> stopped = CompletableFuture.runAsync(() -> {
            await().atMost(Duration.ofSeconds(60)).until(() -> statuses.size() > 2000);
            stopping.close();
        });
        try (Nginx nginx = new Nginx(folder, stopping.port(), staying.port())) {
            Crowd.run(16, thread -> {
                try (RawClient client = new RawClient(nginx.port())) {
                    while (!stopped.isDone()) {
                        statuses.add(client.send(RawClient.request("POST " + target, "order"))
                                .read()
                                .status());
                    }
                }
            });
        }
        stopped.get();
        assertThat(Set.copyOf(statuses)).containsExactly(200);
        assertThat(stopping.logLines().size() + staying.logLines().size()).isEqualTo(statuses.size());
    }

    @Test
    @Tag("slow")
    void withTheManualsProbesReadinessFailsAfterSigtermWhileThePortServesOn() throws Exception {
        String probes = Manual.snippets("yaml").stream()
                .map(Manual.Snippet::text)
                .filter(text -> text.startsWith("health:"))
                .findFirst()
                .orElseThrow();
        try (ChildService service = new ChildService(Way.CONNECTOR, folder, ChildService.YAML + probes, List.of())) {
            assertThat(service.get("/health-check?type=ready").status()).isEqualTo(200);
            service.sendSigterm();

            await().until(() -> service.get("/health-check?type=ready").status() == 503);
            assertThat(service.get("/health-check?type=alive&name=fairing").summary())
                    .startsWith("200")
                    .contains("fairing");
            assertThat(service.get("/api/load").summary()).isEqualTo("200 pong");
            service.terminate();
        }
    }
}
