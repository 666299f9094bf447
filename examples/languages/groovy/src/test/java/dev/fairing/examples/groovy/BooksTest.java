package dev.fairing.examples.groovy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.FairingServer;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BooksTest {
    private final FairingServer server = FairingServer.builder()
            .host("127.0.0.1")
            .port(0)
            .withoutAdminPort()
            .withoutAccessLog()
            .register(new Books())
            .start();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void beansAndMapLiteralsAreJson() {
        assertThat(call("POST /books", "{\"title\":\"Emma\",\"year\":1815}").summary())
                .isEqualTo("200 {\"title\":\"Emma\",\"year\":1815}");
        call("POST /books", "{\"title\":\"Ulysses\",\"year\":1922}");
        assertThat(call("GET /books?since=1900", null).summary())
                .isEqualTo("200 {\"titles\":[\"Ulysses\"],\"note\":\"since 1900\"}");
    }

    @Test
    void aPropertyIsValidated() {
        assertThat(call("POST /books", "{\"year\":1815}").summary())
                .isEqualTo("422 {\"errors\":[\"title must not be blank\"]}");
    }

    private RawReply call(String request, String body) {
        return RawClient.call(server.port(), request, body, "Content-Type: application/json");
    }
}
