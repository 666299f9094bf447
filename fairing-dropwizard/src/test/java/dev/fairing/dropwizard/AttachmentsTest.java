package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.dropwizard.connector.NettyConnector;
import dev.fairing.testkit.RawClient;
import io.dropwizard.core.setup.Environment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectableChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.io.ConnectionStatistics;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.SelectorManager;
import org.eclipse.jetty.server.AcceptRateLimit;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.LowResourceMonitor;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.ProxyConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What an application attaches to Jetty's server or connector works on Fairing's, or is named at start-up. */
@Tag("thorough")
class AttachmentsTest extends ServiceTest {
    private static final String TEXT = RawClient.request("GET /text", null);

    /** Changes the connector just before the server starts. */
    private static Consumer<Environment> attaching(Consumer<ServerConnector> change) {
        return environment -> environment.lifecycle().addEventListener(new LifeCycle.Listener() {
            @Override
            public void lifeCycleStarting(LifeCycle server) {
                change.accept((ServerConnector) ((Server) server).getConnectors()[0]);
            }
        });
    }

    private static ServerConnector connectorOf(RunningService service) {
        return (ServerConnector)
                service.environment().getApplicationContext().getServer().getConnectors()[0];
    }

    private static HttpConfiguration httpOf(ServerConnector connector) {
        return connector.getContainedBeans(HttpConfiguration.class).iterator().next();
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "CONNECTOR"})
    void pastALimitOnConnectionsAClientWaitsUntilAnotherLeaves(Way way) throws Exception {
        RunningService service = start(
                way,
                YAML,
                attaching(connector -> connector.getServer().addBean(new NetworkConnectionLimit(5, connector))));
        List<RawClient> admitted = service.sendOnEach("/text", 5);
        admitted.forEach(RawClient::read);

        try (RawClient sixth = new RawClient(service.port()).send(RawClient.request("GET /held", null))) {
            assertThat(sample.entered.tryAcquire(500, TimeUnit.MILLISECONDS)).isFalse();
            assertThat(connectorOf(service).getConnectedEndPoints()).hasSize(5);
            admitted.forEach(RawClient::close);
            sample.release.release();
            assertThat(sixth.read().status()).isEqualTo(200);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "CONNECTOR"})
    void anAcceptListenerSeesTheAddressAndCanCloseTheSocket(Way way) {
        Queue<String> seen = new ConcurrentLinkedQueue<>();
        RunningService service = start(
                way,
                YAML,
                attaching(connector -> connector.addBean(new SelectorManager.AcceptListener() {
                    @Override
                    public void onAccepting(SelectableChannel channel) {
                        try (SocketChannel socket = (SocketChannel) channel) {
                            seen.add(((InetSocketAddress) socket.getRemoteAddress()).getHostString());
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    }
                })));

        assertThatThrownBy(() -> service.get("/text")).isInstanceOf(UncheckedIOException.class);
        assertThat(seen).containsExactly("127.0.0.1");
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "CONNECTOR"})
    void statisticsCountConnectionsMessagesAndBytes(Way way) {
        ConnectionStatistics statistics = new ConnectionStatistics();
        RunningService service = start(way, YAML, attaching(connector -> connector.addBean(statistics)));
        String large = RawClient.request("GET /text;bridged?n=100000", null);

        try (RawClient client = new RawClient(service.port())) {
            client.send(TEXT).read();
            client.send(large).read();
            assertThat(statistics.getConnections()).isOne();
        }
        await().untilAsserted(() -> assertThat(List.of(
                        statistics.getConnections(),
                        statistics.getConnectionsTotal(),
                        statistics.getReceivedMessages(),
                        statistics.getSentMessages()))
                .containsExactly(0L, 1L, 2L, 2L));
        assertThat(statistics.getReceivedBytes()).isEqualTo(TEXT.length() + large.length());
        assertThat(statistics.getSentBytes()).isBetween(100_000L, 101_000L);

        try (RawClient client = new RawClient(service.port())) {
            client.send("GET /text HTTP/1.1\nHost: test\n\n").read();
            assertThat(statistics.getConnections())
                    .as("Once Jetty has taken a connection over")
                    .isOne();
        }
        await().until(() -> statistics.getConnections() == 0
                && connectorOf(service).getConnectedEndPoints().isEmpty());
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "CONNECTOR"})
    void anEndPointCanBeClosedOrGivenATimeoutOfItsOwn(Way way) {
        RunningService service = start(way, yamlWith("connector", "idleTimeout: 1h"));
        for (Consumer<EndPoint> ending :
                List.<Consumer<EndPoint>>of(EndPoint::close, endPoint -> endPoint.setIdleTimeout(100))) {
            try (RawClient client = new RawClient(service.port())) {
                client.send(TEXT).read();
                connectorOf(service).getConnectedEndPoints().forEach(ending);
                assertThat(client.isClosedByServer()).isTrue();
            }
        }
    }

    @Test
    void settingsThatAreMadeBeforeThePortIsOpenedHold() throws IOException {
        RunningService service = start(Way.CONNECTOR, YAML, attaching(connector -> {
            connector.close();
            connector.setReusePort(true);
            httpOf(connector).setPersistentConnectionsEnabled(false);
            httpOf(connector).setSendDateHeader(false);
        }));

        assertThat(service.get("/text").headers())
                .containsEntry("Connection", List.of("close"))
                .doesNotContainKey("Date");
        try (ServerSocket second = new ServerSocket()) {
            second.setOption(StandardSocketOptions.SO_REUSEPORT, true);
            second.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), service.port()));
            assertThat(second.isBound()).isTrue();
        }
    }

    /** This is also how {@code inheritChannel} gets its socket. */
    @Test
    void aSocketThatIsBoundAlreadyIsServed() throws IOException {
        try (ServerSocketChannel bound =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            start(Way.CONNECTOR, YAML, attaching(connector -> {
                try {
                    connector.open(bound);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }));

            assertThat(RawClient.call(bound.socket().getLocalPort(), "GET /text", null)
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void anOrdinaryServiceStartsWithoutAWarningFromFairingOrJetty() {
        List<CapturedLog> logs = Stream.of(FairingBundle.class, NettyConnector.class, ServletContextHandler.class)
                .map(CapturedLog::new)
                .toList();
        start(Way.CONNECTOR, YAML, environment -> logs.forEach(log -> log.accept(environment)));

        assertThat(logs).flatMap(CapturedLog::warnings).isEmpty();
    }

    @Test
    void aConnectionFactoryThatWouldBeIgnoredStopsTheStart() {
        assertThatThrownBy(() -> start(
                        Way.CONNECTOR,
                        YAML,
                        attaching(connector ->
                                connector.addFirstConnectionFactory(new ProxyConnectionFactory("HTTP/1.1")))))
                .hasStackTraceContaining("cannot use the connection factory ProxyConnectionFactory");
    }

    @Test
    void whatDoesNotWorkIsNamedAtStartUpAndNothingElseIs() {
        CapturedLog log = new CapturedLog(NettyConnector.class);
        start(Way.CONNECTOR, YAML, log.andThen(attaching(connector -> {
            connector.addBean(new ConnectionStatistics());
            connector.getServer().addBean(new AcceptRateLimit(100, 1, TimeUnit.SECONDS, connector));

            connector.getSelectorManager().addEventListener(new SelectorManager.AcceptListener() {});
            connector.getServer().addBean(new LowResourceMonitor(connector.getServer()));
            connector.setShutdownIdleTimeout(5000);
            connector.setAcceptedTcpNoDelay(false);
            httpOf(connector).setIdleTimeout(5000);
        })));

        assertThat(log.warnings()).hasSize(5);
        assertThat(log.warnings().toString())
                .contains(
                        "acceptedTcpNoDelay",
                        "selector manager",
                        "LowResourceMonitor",
                        "setShutdownIdleTimeout",
                        "HttpConfiguration.setIdleTimeout");
    }
}
