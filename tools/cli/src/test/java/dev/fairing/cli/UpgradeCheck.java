package dev.fairing.cli;

import static dev.fairing.tokens.TokenRequest.commit;
import static dev.fairing.tokens.TokenRequest.delete;
import static dev.fairing.tokens.TokenRequest.query;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static dev.fairing.tokens.TokenRequest.reserve;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Cassandra;
import dev.fairing.testkit.Kafka;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.Redis;
import dev.fairing.tokens.TokenClient;
import dev.fairing.tokens.TokenRequest;
import dev.fairing.tokens.TokenResult;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers of an earlier release and of this one, side by side on the same stores. bin/check-upgrade builds that release. */
class UpgradeCheck {
    private static final String RELEASED =
            requireNonNull(System.getProperty("released.lib"), "Run this by bin/check-upgrade") + "/*";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path folder;

    private static TokenClient clientOf(Serving server) {
        return TokenClient.builder("127.0.0.1:" + server.port())
                .timeout(PATIENCE)
                .start();
    }

    private static String result(TokenClient client, TokenRequest request) {
        TokenResult result = client.send(request).join();
        return result.outcome() + " " + result.remaining() + (result.replayed() ? " replayed" : "");
    }

    @Test
    void tokenServersShareOneRedis() throws IOException {
        try (Redis redis = Redis.start(folder);
                Serving oldServer = Serving.from(RELEASED, folder, "tokens", "serve", "--redis", redis.uri());
                Serving newServer = Serving.start(folder, "tokens", "serve", "--redis", redis.uri());
                TokenClient old = clientOf(oldServer);
                TokenClient current = clientOf(newServer)) {
            assertThat(result(old, register("sale", 20_002))).isEqualTo("granted 20002");
            assertThat(result(old, reserve("sale", "a", 1, PATIENCE))).isEqualTo("granted 20001");
            assertThat(result(current, reserve("sale", "b", 1, PATIENCE))).isEqualTo("granted 20000");
            assertThat(List.of(result(current, commit("sale", "a")), result(old, commit("sale", "b"))))
                    .containsOnly("granted 20000");

            // Each order goes to both servers at once. One of them takes, and the other replays that result.
            List<List<String>> orders = IntStream.range(0, 21_000)
                    .mapToObj(i -> reduce("sale").withId("order-" + i))
                    .map(order -> List.of(old.send(order), current.send(order)))
                    .toList()
                    .stream()
                    .map(both -> both.stream()
                            .map(CompletableFuture::join)
                            .map(each -> each.outcome() + " " + each.remaining())
                            .toList())
                    .toList();
            assertThat(orders).allMatch(both -> both.get(0).equals(both.get(1)));
            assertThat(orders.stream()
                            .map(both -> both.get(0))
                            .filter(each -> each.startsWith("granted"))
                            .toList())
                    .hasSize(20_000)
                    .doesNotHaveDuplicates();

            redis.call("CONFIG SET maxmemory 1");
            assertThat(result(current, delete("sale").withId("end"))).isEqualTo("granted -1");
            redis.call("CONFIG SET maxmemory 0");
            assertThat(result(old, delete("sale").withId("end"))).isEqualTo("granted -1 replayed");
            assertThat(result(old, query("sale"))).isEqualTo("unknown_key -1");
        }
    }

    @Test
    void viewServersShareOneKafkaAndOneCassandra() throws IOException, InterruptedException {
        try (Kafka kafka = new Kafka(folder);
                Cassandra cassandra = new Cassandra(folder)) {
            String[] serve = {"views", "serve", "--kafka", kafka.address(), "--cassandra", cassandra.address()};
            try (Serving old = Serving.from(RELEASED, folder, serve)) {
                put(old, "a", "1");
                try (Serving current = Serving.start(folder, serve)) {
                    expect(current, "a", "1");
                    put(current, "b", "2");
                    put(old, "a", "3");
                    expect(old, "b", "2");
                    expect(current, "a", "3");
                    current.stop();
                }
                put(old, "c", "4");
            }
            // Each goes on from the checkpoint that the other has saved.
            try (Serving current = Serving.start(folder, serve);
                    Serving old = Serving.from(RELEASED, folder, serve)) {
                for (Serving server : List.of(current, old)) {
                    Map.of("a", "3", "b", "2", "c", "4").forEach((key, view) -> expect(server, key, view));
                }
            }
        }
    }

    private static void put(Serving server, String key, String json) {
        await().atMost(PATIENCE)
                .until(() ->
                        RawClient.call(server.adminPort(), "GET /ready", null).status() == 200);
        assertThat(RawClient.call(server.adminPort(), "PUT /views/" + key, json).status())
                .isEqualTo(204);
    }

    private static void expect(Serving server, String key, String json) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(RawClient.call(server.port(), "GET /views/" + key, null)
                                .text())
                        .isEqualTo(json));
    }
}
