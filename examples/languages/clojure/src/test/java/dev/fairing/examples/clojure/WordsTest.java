package dev.fairing.examples.clojure;

import static org.assertj.core.api.Assertions.assertThat;

import clojure.java.api.Clojure;
import dev.fairing.standalone.FairingServer;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WordsTest {
    private final FairingServer server = FairingServer.builder()
            .host("127.0.0.1")
            .port(0)
            .withoutAdminPort()
            .withoutAccessLog()
            .register(words())
            .start();

    @AfterEach
    void stop() {
        server.close();
    }

    private static Object words() {
        String namespace = "dev.fairing.examples.clojure.words";
        Clojure.var("clojure.core", "require").invoke(Clojure.read(namespace));
        return Clojure.var(namespace, "->Words").invoke();
    }

    @Test
    void aDeftypeTakesABodyAndAParameterAndItsMapIsJson() {
        assertThat(call("POST /words", "To be or not to be").summary())
                .isEqualTo("200 {\"be\":2,\"not\":1,\"or\":1,\"to\":2}");
        assertThat(call("POST /words?least=2", "To be or not to be").summary()).isEqualTo("200 {\"be\":2,\"to\":2}");
        assertThat(call("POST /words?least=many", "").status()).isEqualTo(404);
    }

    private RawReply call(String request, String body) {
        return RawClient.call(server.port(), request, body, "Content-Type: text/plain");
    }
}
