package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.yamlWith;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.testkit.Http2Client;
import dev.fairing.testkit.Keys;
import dev.fairing.testkit.RawClient;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The connector with TLS, and HTTP/2 on both lanes. */
@Tag("thorough")
class HttpsTest extends ServiceTest {
    private static Keys keys;
    private static Keys client;

    private final List<Integer> ports = new ArrayList<>();

    @Path("/client")
    public static class Clients {
        @GET
        public String name(@Context ContainerRequestContext request) {
            X509Certificate[] chain =
                    (X509Certificate[]) request.getProperty("jakarta.servlet.request.X509Certificate");
            return chain == null ? "nobody" : chain[0].getSubjectX500Principal().getName();
        }

        @GET
        @Path("cipher")
        public String cipher(@Context ContainerRequestContext request) {
            return (String) request.getProperty("jakarta.servlet.request.cipher_suite");
        }

        @GET
        @Path("servlet")
        public String servlet(@Context HttpServletRequest request) {
            return request.getProtocol() + " " + request.getRequestURL() + " " + request.isSecure();
        }
    }

    @BeforeAll
    static void makeKeys(@TempDir java.nio.file.Path folder) throws Exception {
        keys = Keys.create(folder, "server");
        client = Keys.create(folder, "client");
    }

    @AfterEach
    void forgetPorts() {
        ports.forEach(port -> RawClient.useTls(port, null));
    }

    private RunningService startSecure(Way way, String more, @Nullable Keys own) throws Exception {
        return startSecure(way, more, own, environment -> {});
    }

    private RunningService startSecure(Way way, String more, @Nullable Keys own, Consumer<Environment> setUp)
            throws Exception {
        String yaml = yamlWith("connector", """
                keyStorePath: %s
                keyStorePassword: changeit
                trustStorePath: %s
                trustStorePassword: changeit
                %s""".formatted(keys.keyStore(), client.keyStore(), more));
        RunningService service = start(
                way,
                yaml.replace("$TYPE", way == Way.CONNECTOR ? "fairing-https" : "https"),
                setUp.andThen(environment -> environment.jersey().register(new Clients())));
        ports.add(service.port());
        RawClient.useTls(service.port(), keys.clientContext(own));
        return service;
    }

    @Test
    void repliesAreThoseOfJettysConnectorAndTheLaneIsStillDirect() throws Exception {
        RunningService stock = startSecure(Way.STOCK, "wantClientAuth: true", client);
        RunningService connector = startSecure(Way.CONNECTOR, "wantClientAuth: true", client);
        for (String target : List.of("/where", "/client", "/client/cipher", "/client/servlet", "/text?n=100000")) {
            assertThat(Probe.get(target).replyFrom(connector))
                    .isEqualTo(Probe.get(target).replyFrom(stock))
                    .startsWith("200");
        }
        assertThat(connector.get("/client").text()).isEqualTo("CN=client");
        connector.awaitCount("GET /where", "direct", 1);
        connector.awaitCount("GET /client", "direct", 2);
    }

    @Test
    void strictTransportSecurityIsSentOnTheDirectLane() throws Exception {
        Consumer<Environment> strict = environment -> environment
                .lifecycle()
                .addServerLifecycleListener(server -> server.getConnectors()[0]
                        .getContainedBeans(HttpConfiguration.class)
                        .forEach(http -> http.getCustomizer(SecureRequestCustomizer.class)
                                .setStsMaxAge(3600)));
        RunningService stock = startSecure(Way.STOCK, "", null, strict);
        RunningService connector = startSecure(Way.CONNECTOR, "", null, strict);

        for (String target : List.of("/text", "/text?n=100000", "/client/servlet", "/missing")) {
            assertThat(Probe.get(target).replyFrom(connector))
                    .isEqualTo(Probe.get(target).replyFrom(stock))
                    .contains("strict-transport-security: [max-age=3600]");
        }
        connector.awaitCount("GET /text", "direct", 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHostThatTheCertificateDoesNotNameIsRefusedUnlessThatCheckIsOff(boolean off) throws Exception {
        try (RawClient raw = new RawClient(
                startSecure(Way.CONNECTOR, "disableSniHostCheck: " + off, null).port())) {
            assertThat(raw.send(RawClient.request("GET /text", null)).read().status())
                    .isEqualTo(200);
            assertThat(raw.send("GET /text HTTP/1.1\r\nHost: other\r\n\r\n")
                            .read()
                            .status())
                    .isEqualTo(off ? 200 : 400);
        }
    }

    @Test
    void theKeysOfHttpsHold() throws Exception {
        RunningService service = startSecure(
                Way.CONNECTOR, "needClientAuth: true\nsupportedCipherSuites: [TLS_AES_128_GCM_SHA256]", null);
        assertThatThrownBy(() -> service.get("/text")).isInstanceOf(UncheckedIOException.class);
        RawClient.useTls(service.port(), keys.clientContext(client));
        assertThat(service.get("/client/cipher").text()).isEqualTo("TLS_AES_128_GCM_SHA256");
    }

    @ParameterizedTest
    @CsvSource({"STOCK, true", "STOCK, false", "CONNECTOR, true", "CONNECTOR, false"})
    void aClientMayRenegotiateOnlyIfThatIsAllowed(Way way, boolean allowed) throws Exception {
        RunningService service =
                startSecure(way, "supportedProtocols: [TLSv1.2]\nallowRenegotiation: " + allowed, null);
        try (SSLSocket socket =
                (SSLSocket) keys.clientContext(null).getSocketFactory().createSocket("localhost", service.port())) {
            socket.startHandshake();
            boolean served;
            try {
                socket.startHandshake();
                socket.getOutputStream()
                        .write(RawClient.request("GET /text", null).getBytes(UTF_8));
                served = socket.getInputStream().read() == 'H';
            } catch (IOException refused) {
                served = false;
            }
            assertThat(served).isEqualTo(allowed);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "CONNECTOR"})
    void theSixthRenegotiationEndsTheConnection(Way way) throws Exception {
        RunningService service = startSecure(way, "supportedProtocols: [TLSv1.2]\nallowRenegotiation: true", null);
        int replies = 0;
        try (SSLSocket socket =
                (SSLSocket) keys.clientContext(null).getSocketFactory().createSocket("localhost", service.port())) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            for (boolean open = true; open && replies < 12; replies += open ? 1 : 0) {
                socket.startHandshake();
                socket.getOutputStream()
                        .write(RawClient.request("HEAD /text", null).getBytes(UTF_8));
                open = in.lines().anyMatch(String::isEmpty);
            }
        } catch (IOException | UncheckedIOException closed) {
            // How the end shows depends on what the client was doing.
        }
        assertThat(replies).isEqualTo(6);
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "CONNECTOR"})
    void aClientsCertificateIsCheckedAgainstItsAddress(Way way) throws Exception {
        RunningService service =
                startSecure(way, "needClientAuth: true\nendpointIdentificationAlgorithm: HTTPS", client);

        assertThat(service.get("/client").text()).isEqualTo("CN=client");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "http2: true\nsupportedCipherSuites: [TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256, TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256]"
            })
    void http2IsNotChosenUnlessItIsAskedForNorIfTheCipherIsBarredFromIt(String setting) throws Exception {
        RunningService service = startSecure(Way.CONNECTOR, setting, null);
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("https://localhost:" + service.port() + "/client/servlet"))
                .build();

        assertThat(HttpClient.newBuilder()
                        .sslContext(keys.clientContext(null))
                        .build()
                        .send(request, HttpResponse.BodyHandlers.ofString())
                        .body())
                .startsWith("HTTP/1.1 ");
    }

    @ParameterizedTest
    @EnumSource(names = {"STOCK", "CONNECTOR"})
    void aHandshakeListenerHearsOfEachHandshakeAndCanRefuseTheClient(Way way) throws Exception {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        AtomicBoolean refusing = new AtomicBoolean();
        RunningService service = startSecure(
                way,
                "",
                null,
                environment -> environment
                        .lifecycle()
                        .addServerLifecycleListener(server ->
                                server.getConnectors()[0].addBean(new SslHandshakeListener() {
                                    @Override
                                    public void handshakeSucceeded(Event event) throws SSLException {
                                        heard.add(event.getSSLEngine()
                                                        .getSession()
                                                        .getProtocol() + " "
                                                + event.getEndPoint().getRemoteSocketAddress());
                                        if (refusing.get()) {
                                            throw new SSLException("Not this client");
                                        }
                                    }

                                    @Override
                                    public void handshakeFailed(Event event, Throwable failure) {
                                        heard.add("failed");
                                    }
                                })));

        assertThat(service.get("/text").status()).isEqualTo(200);
        assertThat(heard.take()).startsWith("TLSv1.3 /127.0.0.1:");
        RawClient.useTls(service.port(), null);
        assertThatThrownBy(() -> service.get("/text").status()).isInstanceOf(RuntimeException.class);
        assertThat(heard.take()).isEqualTo("failed");
        RawClient.useTls(service.port(), keys.clientContext(null));
        refusing.set(true);
        assertThatThrownBy(() -> service.get("/held")).isInstanceOf(UncheckedIOException.class);
        assertThat(sample.entered.availablePermits()).isZero();
    }

    @Test
    void anUnusualRequestIsStillSecureWhenJettyHasTakenItsConnection() throws Exception {
        try (RawClient raw = new RawClient(startSecure(Way.CONNECTOR, "", null).port())) {
            assertThat(raw.send("GET /where HTTP/1.0\nHost: test\n\n").read().summary())
                    .isEqualTo("200 https://test/ where true");
            assertThat(raw.isClosedByServer()).isTrue();
        }
    }

    @Test
    void alpnChoosesHttp2() throws Exception {
        RunningService service = startSecure(Way.CONNECTOR, "http2: true", null);
        HttpClient http =
                HttpClient.newBuilder().sslContext(keys.clientContext(null)).build();
        String origin = "https://localhost:" + service.port();
        assertThat(http.send(
                                HttpRequest.newBuilder(URI.create(origin + "/where"))
                                        .build(),
                                HttpResponse.BodyHandlers.ofString())
                        .body())
                .isEqualTo(origin + "/ where true");
        assertThat(http.send(
                                HttpRequest.newBuilder(URI.create(origin + "/client/servlet"))
                                        .build(),
                                HttpResponse.BodyHandlers.ofString())
                        .body())
                .isEqualTo("HTTP/2.0 " + origin + "/client/servlet true");
        assertThat(service.logLines()).hasSize(2).allMatch(line -> line.contains(" HTTP/2.0\" 200 "));
    }

    @Test
    void priorKnowledgeGivesHttp2OnEveryLaneAtOnce() throws Exception {
        RunningService service =
                start(Way.CONNECTOR, yamlWith("connector", "http2: true\nlimits: {maxConcurrentStreams: 64}"));
        try (Http2Client http = new Http2Client(service.port())) {
            List<Http2Client.Stream> streams = IntStream.range(0, 60)
                    .mapToObj(i -> http.open("GET /files/" + "A" + i + (i % 2 == 0 ? ";bridged" : ""), true))
                    .toList();
            for (int i = 0; i < streams.size(); i++) {
                assertThat(streams.get(i).reply()).isEqualTo("200 " + ("A" + i).repeat(100));
            }
            assertThat(http.call("PUT /text", "b".repeat(200_000))).hasSize(200_004);
            assertThat(http.call("GET /torn", null)).endsWith(" reset INTERNAL_ERROR");
        }
        service.awaitCount("GET /files/{name}", "direct", 30);
    }
}
