package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.MetricRegistry;
import dev.fairing.testkit.RawClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The metrics of Fairing's own, and the task that moves routes. */
class OperatingTest extends ServiceTest {
    private static void awaitMetrics(RunningService service, long direct, long filtered, long jersey, long refused) {
        await().pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(
                                Stream.of("requests.direct", "requests.filtered", "requests.jersey", "refused")
                                        .map(name -> service.environment()
                                                .metrics()
                                                .counter("fairing." + name)
                                                .getCount()))
                        .containsExactly(direct, filtered, jersey, refused));
    }

    @Test
    void aRouteOrAllMoveToJerseyAndBack() {
        RunningService service = start(Way.CONNECTOR, YAML);
        Runnable callBoth = () -> assertThat(List.of(
                        service.get("/text").summary(), service.get("/files/").status()))
                .containsExactly("200 xx", 404);
        callBoth.run();
        service.get("/text;bridged");
        awaitMetrics(service, 2, 1, 0, 0);

        assertThat(service.task("fairing-lane?to=jersey&route=Sample.text").summary())
                .isEqualTo("200 Moved to Jersey: Sample#text");
        assertThat(service.laneOf("GET /text")).isEqualTo("jersey: the admin task fairing-lane has moved it");
        callBoth.run();
        awaitMetrics(service, 3, 1, 1, 0);

        service.task("fairing-lane?to=fairing&route=Sample%23text");
        callBoth.run();
        awaitMetrics(service, 5, 1, 1, 0);

        service.task("fairing-lane?to=jersey");
        assertThat(service.laneOf("GET /where")).startsWith("jersey");
        callBoth.run();
        awaitMetrics(service, 5, 1, 3, 0);

        service.task("fairing-lane?to=fairing");
        callBoth.run();
        awaitMetrics(service, 7, 1, 3, 0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "?to=slow",
                "?to=jersey&rout=Sample",
                "?to=jersey&route=Sample.text&route=Sample.tex",
                "?to=jersey&route="
            })
    void aMistakeMovesNothing(String query) {
        RunningService service = start(Way.CONNECTOR, YAML);

        assertThat(service.task("fairing-lane" + query).summary())
                .matches("(?s)500 .*(Give to=jersey|No route has the name).*");
        assertThat(service.laneOf("GET /text")).startsWith("direct");
    }

    @Test
    void noRequestSuffersFromAMove() throws Exception {
        RunningService service = start(
                Way.CONNECTOR,
                YAML,
                environment -> filter(
                        environment, "/files/*", (request, response, chain) -> chain.doFilter(request, response)));
        CountDownLatch callers = new CountDownLatch(3);
        Crowd.run(4, thread -> {
            try (RawClient client = new RawClient(service.port())) {
                for (int i = 0; thread == 0 ? callers.getCount() > 0 : i < 400; i++) {
                    if (thread == 0) {
                        service.task("fairing-lane?to=" + (i % 2 == 0 ? "jersey" : "fairing")
                                + (i % 4 < 2 ? "" : "&route=Sample"));
                    } else {
                        assertThat(client.send(RawClient.request(i % 2 == 0 ? "GET /text?n=100" : "GET /files/x", null))
                                        .read()
                                        .summary())
                                .isEqualTo("200 " + "x".repeat(100));
                    }
                }
            } finally {
                callers.countDown();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"/held", "/held;bridged"})
    void theQueueAndItsRefusalsAreMetrics(String target) throws InterruptedException {
        RunningService service = start(
                Way.CONNECTOR,
                yamlWith("server", "maxThreads: 8").replace("#connector", "limits: {maxQueuedRequests: 3}"));
        List<RawClient> clients = service.sendOnEach(target, 8 + 3 + 2);
        sample.entered.acquire(8);

        MetricRegistry metrics = service.environment().metrics();
        await().until(() -> metrics.counter("fairing.refused").getCount() == 2);
        assertThat(metrics.getGauges().get("fairing.queued").getValue()).isEqualTo(3);
        clients.forEach(RawClient::close);
    }
}
