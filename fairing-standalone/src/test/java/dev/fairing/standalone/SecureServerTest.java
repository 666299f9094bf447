package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.netty.Tls;
import dev.fairing.testkit.Keys;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.SeBootstrap;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecureServerTest {
    private static Keys keys;
    private static Keys client;

    @Path("/")
    public static class Who {
        @GET
        public String who(@Context SecurityContext security, @Context UriInfo uri) {
            return uri.getBaseUri().getScheme() + " " + security.isSecure() + " " + security.getUserPrincipal() + " "
                    + security.getAuthenticationScheme();
        }
    }

    @BeforeAll
    static void makeKeys(@TempDir java.nio.file.Path folder) throws Exception {
        keys = Keys.create(folder, "server");
        client = Keys.create(folder, "client");
    }

    private static String ask(int port, @Nullable Keys own) throws Exception {
        HttpResponse<String> reply = HttpClient.newBuilder()
                .sslContext(keys.clientContext(own))
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + "/"))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
        return reply.version() + " " + reply.body();
    }

    @Test
    void aClientsCertificateNamesTheUser() throws Exception {
        Tls tls = Tls.fromPem(keys.certificatePem(), keys.keyPem()).allowClientCertificates(client.certificatePem());
        try (FairingServer server = FairingServer.builder()
                .host("127.0.0.1")
                .port(0)
                .withoutAccessLog()
                .tls(tls)
                .register(new Who())
                .start()) {
            assertThat(ask(server.port(), client)).isEqualTo("HTTP_2 https true CN=client CLIENT_CERT");
            assertThat(ask(server.port(), null)).isEqualTo("HTTP_2 https true null null");
        }
    }

    @Test
    void http2CanBeTurnedOff() throws Exception {
        try (FairingServer server = FairingServer.builder()
                .host("127.0.0.1")
                .port(0)
                .withoutAccessLog()
                .tls(Tls.fromPem(keys.certificatePem(), keys.keyPem()))
                .http2(false)
                .register(new Who())
                .start()) {
            assertThat(ask(server.port(), null)).startsWith("HTTP_1_1 https");
        }
    }

    @Test
    void seBootstrapServesHttps() throws Exception {
        Application application = new Application() {
            @Override
            public Set<Class<?>> getClasses() {
                return Set.of(Who.class);
            }
        };
        SeBootstrap.Instance instance = SeBootstrap.start(
                        application,
                        SeBootstrap.Configuration.builder()
                                .protocol("HTTPS")
                                .host("127.0.0.1")
                                .port(0)
                                .sslContext(keys.clientContext(keys))
                                .sslClientAuthentication(SeBootstrap.Configuration.SSLClientAuthentication.MANDATORY)
                                .build())
                .toCompletableFuture()
                .get();
        try {
            assertThat(ask(instance.configuration().port(), keys)).isEqualTo("HTTP_2 https true CN=server CLIENT_CERT");
            assertThatThrownBy(() -> ask(instance.configuration().port(), null)).isInstanceOf(IOException.class);
        } finally {
            instance.stop().toCompletableFuture().get();
        }
    }
}
