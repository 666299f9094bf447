package dev.fairing.netty.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.netty.Tls;
import dev.fairing.netty.request.WireExchange;
import dev.fairing.testkit.ExchangeContract;
import dev.fairing.testkit.Keys;
import dev.fairing.testkit.RawClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The contract over TLS, and what TLS adds to it. */
@Tag("thorough")
class TlsTest extends ExchangeContract {
    @TempDir
    static Path folder;

    private static Keys keys;
    private static Keys client;

    @RegisterExtension
    final LocalServer server = new LocalServer();

    private int port;

    @BeforeAll
    static void makeKeys() throws Exception {
        keys = Keys.create(folder, "server");
        client = Keys.create(folder, "client");
    }

    @Override
    protected int start(ExchangeHandler handler, ExchangeListener listener) throws Exception {
        server.tls = server.tls != null ? server.tls : Tls.fromKeyStore(keys.keyStore(), Keys.PASSWORD);
        port = server.start(handler, listener);
        RawClient.useTls(port, keys.clientContext(null));
        return port;
    }

    @AfterEach
    void forgetPort() {
        RawClient.useTls(port, null);
    }

    private HttpResponse<String> get(HttpClient.Version version, @Nullable Keys own) throws Exception {
        return HttpClient.newBuilder()
                .version(version)
                .sslContext(keys.clientContext(own))
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create("https://localhost:" + port + "/"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    private static void answerWithClient(Exchange exchange) {
        try {
            answer(
                    exchange,
                    ((WireExchange) exchange)
                            .peer()
                            .tls()
                            .engine()
                            .getSession()
                            .getPeerPrincipal()
                            .getName());
        } catch (SSLPeerUnverifiedException none) {
            answer(exchange, exchange.scheme() + " " + ((WireExchange) exchange).protocol());
        }
    }

    @Test
    void alpnChoosesTheProtocol() throws Exception {
        serve(TlsTest::answerWithClient);
        assertThat(get(HttpClient.Version.HTTP_2, null).body()).isEqualTo("https HTTP/2.0");
        assertThat(get(HttpClient.Version.HTTP_1_1, null).body()).isEqualTo("https HTTP/1.1");
    }

    @Test
    void pemFilesWorkAsWindowsSavesThem() throws Exception {
        List<Path> saved = new ArrayList<>();
        for (Path file : List.of(keys.certificatePem(), keys.keyPem())) {
            saved.add(Files.writeString(
                    folder.resolve("saved-" + file.getFileName()),
                    "\uFEFF" + Files.readString(file).replace("\n", "\r\n") + "\r\n"));
        }
        server.tls = Tls.fromPem(saved.get(0), saved.get(1));
        serve(TlsTest::answerWithClient);
        assertThat(get(HttpClient.Version.HTTP_2, null).statusCode()).isEqualTo(200);
    }

    @Test
    void aRequiredCertificateMustComeFromANamedAuthority() throws Exception {
        server.tls =
                Tls.fromPem(keys.certificatePem(), keys.keyPem()).requireClientCertificates(client.certificatePem());
        serve(TlsTest::answerWithClient);
        assertThat(get(HttpClient.Version.HTTP_2, client).body()).isEqualTo("CN=client");
        assertThatThrownBy(() -> get(HttpClient.Version.HTTP_2, null)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> get(HttpClient.Version.HTTP_1_1, keys)).isInstanceOf(IOException.class);
        server.awaitWarning("A TLS handshake failed");
    }

    @Test
    void anAllowedCertificateMayBeMissing() throws Exception {
        server.tls = Tls.fromKeyStore(keys.keyStore(), Keys.PASSWORD).allowClientCertificates(client.certificatePem());
        serve(TlsTest::answerWithClient);
        assertThat(get(HttpClient.Version.HTTP_1_1, client).body()).isEqualTo("CN=client");
        assertThat(get(HttpClient.Version.HTTP_1_1, null).body()).isEqualTo("https HTTP/1.1");
    }

    @Test
    void plainHttpAndASlowHandshakeAreClosedWithoutLoggingWhatWasSent() throws Exception {
        server.limits.headerTimeout = Duration.ofMillis(300);
        serve(TlsTest::answerWithClient);
        RawClient.useTls(port, null);
        try (RawClient plain = new RawClient(port).send(RawClient.request("GET /", null))) {
            assertThat(plain.isClosedByServer()).isTrue();
        }
        server.awaitWarning("it does not speak TLS");
        try (Socket silent = new Socket(InetAddress.getLoopbackAddress(), port)) {
            assertThat(silent.getInputStream().readAllBytes().length)
                    .as("at most an alert")
                    .isLessThan(32);
        }
    }

    @Test
    void aFileThatCannotBeUsedIsNamed() throws IOException {
        Path oldKey = Files.writeString(folder.resolve("old.key"), "-----BEGIN RSA PRIVATE KEY-----\n");
        assertThatThrownBy(() -> Tls.fromPem(keys.certificatePem(), oldKey))
                .hasMessageContainingAll("old.key", "openssl pkcs8");
        assertThatThrownBy(() -> Tls.fromPem(keys.keyPem(), keys.keyPem()))
                .hasMessageContaining("server.key cannot be used");
        assertThatThrownBy(() -> Tls.fromPem(folder.resolve("missing"), keys.keyPem()))
                .hasMessageContaining("missing cannot be used");
        assertThatThrownBy(() -> Tls.fromKeyStore(keys.keyStore(), "wrong"))
                .hasMessageContainingAll("server.p12", "password");
        assertThatThrownBy(() -> Tls.fromKeyStore(folder.resolve("missing.p12"), ""))
                .hasMessageContaining("missing.p12");
    }
}
