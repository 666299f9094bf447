package dev.fairing.examples.kotlin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.FairingServer;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OrdersTest {
    private final FairingServer server = FairingServer.builder()
            .host("127.0.0.1")
            .port(0)
            .withoutAccessLog()
            .register(new Orders())
            .start();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void aSuspendFunctionGoesOnInItsRequestsScope() {
        RawReply placed = call("POST /orders", "{\"item\":\"tea\"}");
        assertThat(placed.status()).isEqualTo(201);
        assertThat(placed.header("Location")).isEqualTo("http://test/orders/1");
    }

    @Test
    void aSuspendFunctionIsCachedUntilAWrite() {
        assertThat(List.of(
                        call("GET /orders/count", null).summary(),
                        call("GET /orders/count", null).summary()))
                .containsOnly("200 0");
        assertThat(server.metrics().get("fairing.cache.hits").functionCounter().count())
                .isEqualTo(1);
        call("POST /orders", "{\"item\":\"tea\"}");
        assertThat(call("GET /orders/count", null).summary()).isEqualTo("200 1");
    }

    @Test
    void aDataClassGetsItsDefaults() {
        call("POST /orders", "{\"item\":\"tea\"}");
        assertThat(call("GET /orders/1", null).summary())
                .isEqualTo("200 {\"item\":\"tea\",\"quantity\":1,\"note\":null}");
    }

    @Test
    void aBodyThatBreaksTheDataClassIsRefused() {
        assertThat(call("POST /orders", "{\"quantity\":2}").summary())
                .startsWith("400")
                .contains("/item");
        assertThat(call("POST /orders", "").summary()).startsWith("400").contains("needs a body");
        assertThat(call("POST /orders", "{\"item\":\"tea\",\"quantity\":0}").summary())
                .startsWith("422")
                .contains("quantity");
    }

    @Test
    void onlyANullableParameterMayBeLeftOut() {
        call("POST /orders", "{\"item\":\"tea\"}");
        call("POST /orders", "{\"item\":\"tea\",\"note\":\"green\"}");
        assertThat(call("GET /orders?item=tea", null).summary())
                .startsWith("200")
                .contains("green");
        assertThat(call("GET /orders?item=tea&limit=1", null).summary())
                .contains("tea")
                .doesNotContain("green");
        assertThat(call("GET /orders", null).summary()).startsWith("400").contains("query param item is required");
    }

    @Test
    void aNullableParameterThatIsLeftOutGetsItsDefault() {
        call("POST /orders", "{\"item\":\"tea\"}");
        assertThat(call("GET /orders/count", null).summary()).isEqualTo("200 1");
        assertThat(call("GET /orders/count?item=milk", null).summary()).isEqualTo("200 0");
        assertThat(call("GET /orders/count?item=tea&note=green", null).summary())
                .isEqualTo("200 0");
    }

    @Test
    void unitIsNoContentAndAFailureAfterASuspensionIsMapped() {
        call("POST /orders", "{\"item\":\"tea\"}");
        assertThat(call("DELETE /orders/1", null).summary()).isEqualTo("204");
        assertThat(call("GET /orders/1", null).summary()).startsWith("404").contains("There is no order 1");
    }

    @Test
    void aSuspendFunctionSendsEventsOrFailsBeforeTheFirst() {
        assertThat(call("GET /orders/1/progress", null).status()).isEqualTo(404);
        call("POST /orders", "{\"item\":\"tea\"}");
        assertThat(call("GET /orders/1/progress", null).text())
                .isEqualTo("event: packed\ndata: tea\n\nevent: sent\ndata: tea\n\n");
    }

    private RawReply call(String request, String body) {
        return RawClient.call(server.port(), request, body, "Content-Type: application/json");
    }
}
