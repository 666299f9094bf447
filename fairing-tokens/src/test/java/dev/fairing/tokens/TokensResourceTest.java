package dev.fairing.tokens;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.FairingServer;
import dev.fairing.testkit.RawClient;
import org.junit.jupiter.api.Test;

class TokensResourceTest {
    @Test
    void eachOperationAndEachMistakeHasItsStatus() {
        String script = """
                GET /tokens/a%2Fb                                      | 404 | "outcome":"unknown_key"
                PUT /tokens/a%2Fb                                      | 400 | needs one count
                PUT /tokens/a%2Fb?count=5&ttlMillis=0                  | 400 | needs one ttlMillis
                PUT /tokens/a%2Fb?count=5                              | 200 | "key":"a/b","count":5,"outcome":"granted","remaining":5
                PUT /tokens/a%2Fb?count=9                              | 409 | "outcome":"conflict"
                POST /tokens/a%2Fb/reduce                              | 200 | "remaining":4
                POST /tokens/a%2Fb/reduce?quantity=5                   | 409 | "outcome":"sold_out"
                POST /tokens/a%2Fb/reduce?qty=2                        | 400 | does not take [qty]
                POST /tokens/a%2Fb/reduce?quantity=1.5                 | 400 | whole number
                POST /tokens/a%2Fb/release                             | 200 | "remaining":5
                POST /tokens/a%2Fb/restock?quantity=5                  | 200 | "remaining":10
                PUT /tokens/a%2Fb/reservations/r?ttlMillis=99999       | 200 | "remaining":9
                POST /tokens/a%2Fb/reservations/r/commit               | 200 | "remaining":9
                DELETE /tokens/a%2Fb/reservations/r                    | 404 | "outcome":"unknown_reservation"
                GET /tokens/a%2Fb                                      | 200 | "remaining":9
                DELETE /tokens/a%2Fb                                   | 200 | "outcome":"granted"
                PUT /tokens/k?count=3                                  | 200 | "remaining":3
                """;
        try (TokenService tokens = TokenService.builder().start();
                FairingServer server = FairingServer.builder()
                        .host("127.0.0.1")
                        .port(0)
                        .withoutAccessLog()
                        .register(new TokensResource(tokens))
                        .start()) {
            script.lines()
                    .map(line -> line.split(" +\\| ", -1))
                    .forEach(step -> assertThat(
                                    RawClient.call(server.port(), step[0], null).summary())
                            .as(step[0])
                            .startsWith(step[1])
                            .contains(step[2]));
            RawClient.call(server.port(), "POST /tokens/k/reduce", null, "Idempotency-Key: a");
            assertThat(RawClient.call(server.port(), "POST /tokens/k/reduce", null, "Idempotency-Key: a")
                            .text())
                    .contains("\"remaining\":2,\"replayed\":true");
            assertThat(RawClient.call(server.port(), "POST /tokens/k/reduce", "{\"quantity\":2}")
                            .status())
                    .isEqualTo(400);
        }
    }
}
