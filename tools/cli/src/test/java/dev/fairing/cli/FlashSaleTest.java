package dev.fairing.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.testkit.Proxy;
import dev.fairing.testkit.Redis;
import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.TokenClient;
import dev.fairing.tokens.TokenRequest;
import dev.fairing.tokens.TokenResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two server processes and many clients sell 100,000 tokens while everything that can fail does. */
@Tag("slow")
class FlashSaleTest {
    private static final int STOCK = 100_000;
    private static final int BUYERS = STOCK + 5_000;
    private static final int CLIENTS = 12;

    @TempDir
    Path folder;

    @Test
    void nothingIsOversoldAndNobodyIsFalselyToldSoldOut() throws Exception {
        try (Redis redis = Redis.start(folder, "appendonly yes", "appendfsync always");
                Proxy toRedis = new Proxy(redis.port());
                Serving doomed =
                        Serving.start(folder, "tokens", "serve", "--redis", "redis://127.0.0.1:" + toRedis.port());
                Serving lasting =
                        Serving.start(folder, "tokens", "serve", "--redis", "redis://127.0.0.1:" + toRedis.port());
                Proxy toDoomed = new Proxy(doomed.port());
                Proxy toLasting = new Proxy(lasting.port())) {
            List<TokenClient> clients = Stream.generate(
                            () -> TokenClient.builder("127.0.0.1:" + toDoomed.port() + ",127.0.0.1:" + toLasting.port())
                                    .timeout(Duration.ofSeconds(90))
                                    .start())
                    .limit(CLIENTS)
                    .toList();
            assertThat(clients.get(0)
                            .send(TokenRequest.register("sale", STOCK))
                            .join()
                            .granted())
                    .isTrue();

            List<CompletableFuture<TokenResult>> orders = new ArrayList<>();
            Semaphore inFlight = new Semaphore(1_000);
            for (int buyer = 0; buyer < BUYERS; buyer++) {
                inFlight.acquire();
                orders.add(clients.get(buyer % CLIENTS)
                        .send(order(buyer))
                        .whenComplete((result, never) -> inFlight.release()));
                if (buyer % 2_000 == 1_999) {
                    List.of(toRedis, toDoomed, toLasting).get(buyer / 2_000 % 3).dropNextReply();
                }
                if (buyer % 15_000 == 7_000) {
                    redis.call("SCRIPT FLUSH");
                } else if (buyer == 30_000 || buyer == 80_000) {
                    redis.close();
                    redis.start();
                } else if (buyer == 55_000) {
                    doomed.close();
                }
            }
            List<TokenResult> results =
                    orders.stream().map(CompletableFuture::join).toList();

            // Each grant left another count, so none took twice and none shares its token.
            assertThat(results.stream()
                            .filter(TokenResult::granted)
                            .mapToLong(TokenResult::remaining)
                            .sorted()
                            .toArray())
                    .isEqualTo(java.util.stream.LongStream.range(0, STOCK).toArray());
            assertThat(results.stream().filter(result -> !result.granted()))
                    .hasSize(BUYERS - STOCK)
                    .allMatch(result -> result.outcome() == Outcome.SOLD_OUT && result.remaining() == 0);
            assertThat(clients.get(0).send(TokenRequest.query("sale")).join().remaining())
                    .isZero();
            for (int buyer = 0; buyer < BUYERS; buyer += 1_000) {
                assertThat(clients.get(1).send(order(buyer)).join().remaining())
                        .isEqualTo(results.get(buyer).remaining());
            }
            assertThat(results).filteredOn(TokenResult::replayed).isNotEmpty();
            assertThat(List.of(toRedis, toDoomed, toLasting)).allMatch(proxy -> proxy.dropped() > 0);
            clients.forEach(TokenClient::close);
        }
    }

    private static TokenRequest order(int buyer) {
        return TokenRequest.reduce("sale").withId("order-" + buyer);
    }
}
