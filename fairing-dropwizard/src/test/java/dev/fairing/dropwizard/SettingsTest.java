package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.Probe.call;
import static dev.fairing.dropwizard.Probe.get;
import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.fairing.dropwizard.connector.NettyConnector;
import dev.fairing.testkit.RawClient;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jackson.Jackson;
import io.dropwizard.jetty.HttpConnectorFactory;
import io.dropwizard.lifecycle.Managed;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.eclipse.jetty.server.NetworkConnector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.ContainerLifeCycle;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dropwizard's settings hold on the direct lane. */
@Tag("thorough")
class SettingsTest extends ServiceTest {
    private static final String GZIP = "Accept-Encoding: gzip";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "enabled: false",
                "minimumEntitySize: 1KiB",
                "deflateCompressionLevel: 1",
                "compressedMimeTypes: [application/json]",
                "excludedMimeTypes: [text/plain]",
                "includedMethods: [PUT]",
                "excludedPaths: ['/files/*']",
                "includedPaths: ['*.txt']"
            })
    void gzipIsAppliedAsConfigured(String setting) {
        assertSameReplies(
                        yamlWith("server", "gzip: {" + setting + "}"),
                        get("/text?n=500", GZIP),
                        get("/text?n=5000", GZIP),
                        get("/text?n=50000", GZIP),
                        get("/text?n=500"),
                        get("/files/a.txt", GZIP),
                        get("/files/a.png", GZIP),
                        call("PUT /text", "y".repeat(2000), GZIP))
                .awaitCount("GET /text", "direct", 4);
    }

    @Test
    void onlyAllowedMethodsPass() {
        RunningService service = assertSameReplies(
                yamlWith("server", "allowedMethods: [GET]"),
                get("/text"),
                call("PUT /text", "y"),
                call("HEAD /text", null));
        assertThat(call("PUT /text", "y").replyFrom(service)).startsWith("405");
        service.awaitCount("GET /text", "direct", 1);
    }

    @Test
    void theContextAndRootPathsAreKept() {
        RunningService service = assertSameReplies(
                yamlWith("server", "applicationContextPath: /app\nrootPath: /api/*"),
                get("/app/api/where"),
                get("/app/api"),
                get("/app/api/"),
                get("/app/apiwhere"),
                get("/app/where"),
                get("/where"),
                get("/app"),
                get("/APP/api/where"));
        assertThat(service.get("/app/api/where").text()).isEqualTo("http://test/app/api/ where false");
        service.awaitCount("GET /app/api/where", "direct", 2);
    }

    @Test
    void aSimpleServerKeepsItsAdminContextOnTheSamePort() {
        String yaml = """
                server:
                  type: simple
                  applicationContextPath: /
                  connector: {type: $TYPE, port: 0, bindHost: 127.0.0.1}
                  requestLog: {appenders: []}
                logging: {level: "OFF"}
                """;
        RunningService service =
                assertSameReplies(yaml, get("/where"), get("/admin/ping"), get("/adminx"), get("/ADMIN/ping"));
        assertThat(service.get("/admin/fairing").text()).contains("\"direct\" : 1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void forwardedHeadersCountOnlyIfTheyAreTrusted(boolean trusted) throws IOException {
        RunningService service = assertSameReplies(
                yamlWith("connector", "useForwardedHeaders: " + trusted),
                get("/where", "X-Forwarded-For: 10.1.2.3", "X-Forwarded-Proto: https", "X-Forwarded-Host: shop.test"),
                get("/where", "Forwarded: for=10.4.5.6;proto=https;host=shop.test:8443"),
                get("/where", "X-Forwarded-Port: 81"),
                get("/where"),
                get("/text", "X-Forwarded-Port: none"));
        service.awaitCount("GET /where", "direct", 4);
        assertThat(service.logLines())
                .filteredOn(line -> line.contains("/where"))
                .first()
                .asString()
                .startsWith(trusted ? "10.1.2.3 " : "127.0.0.1 ");
    }

    @Test
    void theServerAndDateHeadersCanBeSwitched() {
        RunningService service = assertSameReplies(
                yamlWith("connector", "useServerHeader: true\nuseDateHeader: false"), get("/text"), get("/%74ext"));
        assertThat(service.get("/text").headers()).containsKey("Server").doesNotContainKey("Date");
    }

    @Test
    void theLimitOnRequestHeadersHolds() {
        RunningService service = start(Way.CONNECTOR, yamlWith("connector", "maxRequestHeaderSize: 2KiB"));
        assertThat(service.get("/text", "X: " + "h".repeat(1900)).status()).isEqualTo(200);
        assertThat(service.get("/text", "X: " + "h".repeat(2100)).status()).isEqualTo(431);
        assertThat(service.get("/text?x=" + "q".repeat(1100), "X: " + "h".repeat(1100))
                        .status())
                .isEqualTo(431);
        assertThat(service.get("/text?x=" + "q".repeat(2100)).status()).isEqualTo(414);
    }

    @Test
    void anIdleConnectionIsClosed() {
        try (RawClient client = new RawClient(start(Way.CONNECTOR, yamlWith("connector", "idleTimeout: 300ms"))
                .port())) {
            assertThat(client.send(RawClient.request("GET /text", null)).read().status())
                    .isEqualTo(200);
            assertThat(client.isClosedByServer()).isTrue();
        }
    }

    @Test
    void aPortThatIsTakenStopsStartUpBeforeTheApplicationStarts() throws IOException {
        AtomicInteger starts = new AtomicInteger();
        Managed counting = new Managed() {
            @Override
            public void start() {
                starts.incrementAndGet();
            }
        };
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String yaml = YAML.replaceFirst("port: 0", "port: " + taken.getLocalPort());

            assertThatThrownBy(() -> start(
                            Way.CONNECTOR,
                            yaml,
                            environment -> environment.lifecycle().manage(counting)))
                    .hasStackTraceContaining("Cannot listen on 127.0.0.1:" + taken.getLocalPort());
        }
        assertThat(starts).hasValue(0);
    }

    @Test
    void anApplicationThatIsStartingCanLearnItsPort() {
        AtomicInteger seen = new AtomicInteger();
        RunningService service = start(
                Way.CONNECTOR,
                YAML,
                environment -> environment.lifecycle().manage(new Managed() {
                    @Override
                    public void start() {
                        Server server = environment.getApplicationContext().getServer();
                        seen.set(((NetworkConnector) server.getConnectors()[0]).getLocalPort());
                    }
                }));

        assertThat(seen).hasValue(service.port());
    }

    @Test
    void noMoreThanMaxThreadsRequestsRunAtOnce() throws InterruptedException {
        RunningService service = start(Way.CONNECTOR, yamlWith("server", "maxThreads: 8"));
        List<RawClient> clients = service.sendOnEach("/held", 12);
        sample.entered.acquire(8);
        assertThat(sample.entered.tryAcquire(300, TimeUnit.MILLISECONDS)).isFalse();
        sample.release.release(12);
        assertThat(clients)
                .allSatisfy(client -> assertThat(client.read().text()).isEqualTo("released"));
        clients.forEach(RawClient::close);
    }

    @Test
    void jettysMetricsKeepTheirPrefixAndLevel() {
        RunningService service =
                start(Way.CONNECTOR, yamlWith("server", "metricPrefix: web\nresponseMeteredLevel: DETAILED"));
        service.get("/text");
        service.get("/%74ext/../text");
        await().untilAsserted(() -> assertThat(service.environment()
                        .metrics()
                        .timer("web.get-requests")
                        .getCount())
                .isEqualTo(2));
        assertThat(service.environment().metrics().getMeters())
                .containsKey("web.200-responses")
                .doesNotContainKey("web.2xx-responses");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "acceptorThreads: 2",
                "headerCacheSize: 1KiB",
                "inputBufferSize: 16KiB",
                "minResponseDataPerSecond: 1KiB"
            })
    void aKeyThatHasNoEffectIsNamedAtStartUp(String key) {
        CapturedLog log = new CapturedLog(NettyConnector.class);

        assertThat(start(Way.CONNECTOR, yamlWith("connector", key), log)
                        .get("/text")
                        .status())
                .isEqualTo(200);
        assertThat(log.warnings())
                .singleElement()
                .asString()
                .contains("does not honour the key " + key.split(":", -1)[0]);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PROXY TCP4 192.0.2.7 198.51.100.1 4711 443\r\n",
                "PROXY TCP6 2001:db8::7 2001:db8::1 4711 443\r\n",
                "\r\n\r\n\0\r\nQUIT\n\041\021\0\014\300\0\002\007\306\063\144\001\022\147\001\273"
            })
    void aProxyHeaderGivesTheClientsAddressToResourcesAndTheLog(String header) throws IOException {
        List<String> seen = new ArrayList<>();
        for (Way way : List.of(Way.STOCK, Way.CONNECTOR)) {
            RunningService service = start(
                    way, yamlWith("connector", "useProxyProtocol: true").replace("#appender", "logFormat: '%h %r'"));
            try (RawClient client = new RawClient(service.port()).send(header)) {
                List<String> replies = Stream.of("/text", "/remote", "/remote;bridged")
                        .map(target -> client.send(RawClient.request("GET " + target, null))
                                .read()
                                .summary())
                        .toList();
                assertThat(service.get("/text").status())
                        .as("A connection without the header")
                        .isEqualTo(200);
                client.shutdownOutput();
                seen.add(replies + " " + service.logLines().stream().sorted().toList());
            }
        }
        assertThat(seen.get(1)).isEqualTo(seen.get(0)).containsPattern("200 (192.0.2.7|.2001:db8:.*7.):4711 ");
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "CONNECTOR"})
    void aProxyHeaderCanSayThatTheClientUsedTls(Way way) {
        String addresses = "\300\0\002\007\306\063\144\001\022\147\001\273";
        String usedTls = "\040\0\005\001\0\0\0\0";
        try (RawClient client = new RawClient(
                start(way, yamlWith("connector", "useProxyProtocol: true")).port())) {
            client.send("\r\n\r\n\0\r\nQUIT\n\041\021\0\024" + addresses + usedTls);
            for (String target : List.of("/where", "/where;bridged")) {
                assertThat(client.send(RawClient.request("GET " + target, null))
                                .read()
                                .summary())
                        .startsWith("200 https://test/ ")
                        .endsWith(" true");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"true", "false"})
    void managedObjectsCanStartWithoutAServer(String enabled) throws Exception {
        Environment environment = new Environment("command");
        System.setProperty("fairing.enabled", enabled);
        try {
            new FairingBundle().run(new Configuration(), environment);
        } finally {
            System.clearProperty("fairing.enabled");
        }
        ContainerLifeCycle container = new ContainerLifeCycle();
        environment.lifecycle().attach(container);

        container.start();
        assertThat(container.isRunning()).isTrue();
        container.stop();
    }

    @Test
    void idleWorkersEndAfterIdleThreadTimeoutDownToMinThreads() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        RunningService service = start(Way.CONNECTOR, yamlWith("server", "minThreads: 3\nidleThreadTimeout: 1s"));
        List<RawClient> clients = service.sendOnEach("/held", 10);
        sample.entered.acquire(10);
        sample.release.release(10);
        clients.forEach(RawClient::close);

        await().during(Duration.ofMillis(300))
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                                .filter(thread -> !before.contains(thread)
                                        && thread.getName().matches("dw-fairing-\\d+.*"))
                                .count()
                        == 3);
    }

    @Test
    void everyKeyOfJettysConnectorIsHonouredOrNamed() {
        Set<String> keys = Jackson.newObjectMapper()
                .convertValue(new HttpConnectorFactory(), new TypeReference<Map<String, Object>>() {})
                .keySet();
        assertThat(keys)
                .as("A new key needs a decision in NettyConnector or Unhonoured, and a line in the docs")
                .containsExactlyInAnyOrder(
                        "type",
                        "port",
                        "bindHost",
                        "inheritChannel",
                        "headerCacheSize",
                        "outputBufferSize",
                        "maxRequestHeaderSize",
                        "maxResponseHeaderSize",
                        "inputBufferSize",
                        "idleTimeout",
                        "minResponseDataPerSecond",
                        "minRequestDataPerSecond",
                        "minBufferPoolSize",
                        "bufferPoolIncrement",
                        "maxBufferPoolSize",
                        "acceptorThreads",
                        "selectorThreads",
                        "acceptQueueSize",
                        "reuseAddress",
                        "useServerHeader",
                        "useDateHeader",
                        "useForwardedHeaders",
                        "useProxyProtocol",
                        "httpCompliance",
                        "uriCompliance",
                        "requestCookieCompliance",
                        "responseCookieCompliance");
    }

    @Test
    void uriComplianceHolds() {
        assertSameReplies(yamlWith("connector", "uriCompliance: LEGACY"), get("/files/a%2Fb"), get("//text"));
    }

    @Test
    void theConnectorsOwnLimitsHoldAndAreChecked() {
        RunningService service =
                start(Way.CONNECTOR, yamlWith("connector", "limits: {maxConnections: 1, headerTimeout: 1s}"));
        try (RawClient first = new RawClient(service.port()).send(RawClient.request("GET /text", null))) {
            first.read();
            assertThat(service.get("/text").status()).isEqualTo(503);
            assertThat(first.send("GET /te").read().status()).isEqualTo(408);
        }
        assertThatThrownBy(() -> start(Way.CONNECTOR, yamlWith("connector", "limits: {maxConnections: 0}")))
                .hasMessageContaining("limits.maxConnections must be");
        assertThatThrownBy(() -> start(Way.CONNECTOR, yamlWith("connector", "limits: {maxQueuedBytes: 1KiB}")))
                .hasMessageContaining("limits.maxQueuedBytes must be");
    }
}
