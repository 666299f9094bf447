package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import dev.fairing.testkit.RawClient;
import io.dropwizard.core.setup.Environment;
import java.io.IOException;
import java.util.List;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What gauges, counts and logs show while a service has more requests than threads. */
@Tag("thorough")
class OverloadTest extends ServiceTest {
    private static final String POOL = "org.eclipse.jetty.util.thread.QueuedThreadPool.dw.";

    private static double gauge(RunningService service, String name) {
        return ((Number) service.environment()
                        .metrics()
                        .getGauges()
                        .get(POOL + name)
                        .getValue())
                .doubleValue();
    }

    /** Jetty may keep threads in reserve even while jobs wait. How many depends on timing, and they count as unused. */
    private static void reserveNoThreads(Environment environment) {
        environment.lifecycle().addEventListener(new LifeCycle.Listener() {
            @Override
            public void lifeCycleStarting(LifeCycle server) {
                QueuedThreadPool pool = (QueuedThreadPool) ((Server) server).getThreadPool();
                // Dropwizard has started the pool already, and it takes this setting only while stopped.
                LifeCycle.stop(pool);
                pool.setReservedThreads(0);
                LifeCycle.start(pool);
            }
        });
    }

    /** Jetty keeps a few of its threads for its selectors, hence the ranges. */
    @ParameterizedTest
    @CsvSource({"STOCK, /held", "CONNECTOR, /held", "CONNECTOR, /held;bridged"})
    void thePoolsGaugesAndActiveRequestsShowSaturation(Way way, String target) {
        RunningService service =
                start(way, yamlWith("server", "maxThreads: 16\nmetricPrefix: web"), OverloadTest::reserveNoThreads);
        Counter active = service.environment().metrics().counter("web.active-requests");
        List<RawClient> clients = service.sendOnEach(target, 40);

        await().untilAsserted(() -> {
            assertThat(gauge(service, "utilization-max")).isBetween(0.9, 1.0);
            assertThat(gauge(service, "utilization")).isBetween(0.9, 1.0);
            assertThat(gauge(service, "size")).isEqualTo(16);
            assertThat(gauge(service, "jobs")).isBetween(24.0, 28.0);
            assertThat(gauge(service, "jobs-queue-utilization")).isCloseTo(0, within(0.01));
            assertThat(active.getCount()).isBetween(12L, 16L).isEqualTo(sample.entered.availablePermits());
        });
        sample.release.release(40);
        assertThat(clients)
                .allSatisfy(client -> assertThat(client.read().status()).isEqualTo(200));
        clients.forEach(RawClient::close);
        await().untilAsserted(() -> {
            assertThat(gauge(service, "utilization-max")).isLessThan(0.2);
            assertThat(gauge(service, "jobs") + active.getCount()).isZero();
        });
    }

    @ParameterizedTest
    @CsvSource({"/held, %s", "/held;bridged, %s", "/held;bridged, %s %reqCookie{a}"})
    void aShedRequestIsCountedLoggedAndWarnedOfOnEveryLane(String target, String pattern) throws IOException {
        CapturedLog log = new CapturedLog("dev.fairing.netty.HttpServer");
        String yaml = yamlWith("server", "maxThreads: 8\nmetricPrefix: web")
                .replace("#connector", "limits: {maxQueuedRequests: 2}")
                .replace("#appender", "logFormat: '" + pattern + "'");
        RunningService service = start(Way.CONNECTOR, yaml, log);
        MetricRegistry metrics = service.environment().metrics();
        List<RawClient> clients = service.sendOnEach(target, 15);

        await().until(() -> metrics.meter("web.5xx-responses").getCount() == 5);
        sample.release.release(10);
        assertThat(clients)
                .map(client -> client.read().status())
                .filteredOn(status -> status == 503)
                .hasSize(5);
        clients.forEach(RawClient::close);
        await().until(() -> metrics.timer("web.requests").getCount() == 15);
        assertThat(metrics.counter("web.active-requests").getCount()).isZero();
        assertThat(log.warnings()).singleElement().asString().contains("maxQueuedRequests");
        assertThat(service.logLines())
                .hasSize(15)
                .filteredOn(line -> line.startsWith("503"))
                .hasSize(5);
    }

    @Test
    void aBaselineCanBeSampledWithFairingOff() throws Exception {
        System.setProperty("fairing.enabled", "false");
        try {
            RunningService service = start(Way.CONNECTOR, YAML);
            String before = service.admin("/fairing-vitals").get("latencyNanos").asText();
            List<RawClient> clients = service.sendOnEach("/held", 3);
            sample.entered.acquire(3);

            assertThat(service.admin("/fairing-vitals").get("workersBusy").asInt())
                    .isGreaterThanOrEqualTo(3);
            sample.release.release(3);
            await().until(() -> !service.admin("/fairing-vitals")
                    .get("latencyNanos")
                    .asText()
                    .equals(before));
            assertThat(service.admin("/healthcheck").at("/fairing/healthy").asBoolean())
                    .isTrue();
            clients.forEach(RawClient::close);
            assertThat(service.logLines())
                    .filteredOn(line -> line.contains("/held"))
                    .hasSize(3);
        } finally {
            System.clearProperty("fairing.enabled");
        }
    }
}
