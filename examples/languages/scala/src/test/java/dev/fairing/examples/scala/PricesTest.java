package dev.fairing.examples.scala;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.standalone.FairingServer;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PricesTest {
    private final FairingServer server = FairingServer.builder()
            .host("127.0.0.1")
            .port(0)
            .withoutAdminPort()
            .withoutAccessLog()
            .register(Prices.class)
            .start();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aCaseClassIsWrittenWithItsOption() {
        assertThat(call("GET /prices/tea", null).summary())
                .isEqualTo("200 {\"item\":\"tea\",\"cents\":250,\"note\":null}");
        assertThat(call("GET /prices/tea?count=10", null).summary())
                .isEqualTo("200 {\"item\":\"tea\",\"cents\":2500,\"note\":\"bulk\"}");
    }

    @Test
    void aSequenceIsReadAndAFutureAnswers() {
        assertThat(call("POST /prices", "[{\"item\":\"tea\",\"cents\":2},{\"item\":\"jam\",\"cents\":3}]")
                        .summary())
                .isEqualTo("200 {\"items\":[\"tea\",\"jam\"],\"cents\":5}");
    }

    private RawReply call(String request, String body) {
        return RawClient.call(server.port(), request, body, "Content-Type: application/json");
    }

    @Test
    void aDefaultArgumentStopsTheStart() {
        assertThatThrownBy(FairingServer.builder().port(0).register(new Mistaken())::start)
                .hasMessageContainingAll("Mistaken#quote", "Scala default of query param count", "@DefaultValue");
    }
}
