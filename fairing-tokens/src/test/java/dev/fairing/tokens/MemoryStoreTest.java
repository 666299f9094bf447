package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.OVERLOADED;
import static dev.fairing.tokens.TokenRequest.delete;
import static dev.fairing.tokens.TokenRequest.query;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static dev.fairing.tokens.TokenRequest.reserve;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryStoreTest extends StoreContract {
    @Override
    TokenServiceBuilder settings() {
        return TokenService.builder();
    }

    @Test
    void aFullStoreRefusesAndForgetsNothing() {
        try (TokenService tokens = settings().maxMemory(10_000).start()) {
            Served.expect(tokens, register("k", 1_000), GRANTED, 1_000);
            List<TokenResult> results = Served.all(tokens, 100, i -> reduce("k").withId("id" + i));
            long granted = results.stream().filter(TokenResult::granted).count();
            assertThat(granted).isBetween(10L, 50L);
            assertThat(results.get(99).outcome()).isEqualTo(OVERLOADED);
            assertThat(tokens.fault()).get().asString().contains("10000 bytes");
            Served.expect(tokens, reduce("k").withId("id0"), GRANTED, 999);
            Served.expect(tokens, query("k"), GRANTED, 1_000 - granted);
            Served.expect(tokens, delete("absent").withId("a"), OVERLOADED, -1);
            Served.expect(tokens, delete("k").withId("b"), GRANTED, -1);
        }
    }

    @Test
    void whatHasExpiredOrEndedTakesNoRoom() throws InterruptedException {
        try (TokenService tokens = settings().maxMemory(1_000).start()) {
            Served.expect(tokens, register("a", 5, Duration.ofMillis(300)), GRANTED, 5);
            Served.all(tokens, 2, i -> reserve("a", "r" + i, 1, Duration.ofHours(1)));
            Thread.sleep(400);
            Served.expect(tokens, register("b", 5), GRANTED, 5);
            Served.expect(tokens, reserve("b", "r", 1, Duration.ofHours(1)), GRANTED, 4);
            Served.expect(tokens, delete("b"), GRANTED, -1);
            assertThat(tokens.meters().get("fairing.tokens.bytes").getAsLong()).isZero();
        }
    }
}
