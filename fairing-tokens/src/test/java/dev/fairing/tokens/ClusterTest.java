package dev.fairing.tokens;

import static dev.fairing.testkit.RedisCluster.idOf;
import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.shaded.io.lettuce.core.cluster.SlotHash;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.Redis;
import dev.fairing.testkit.RedisCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole contract on three masters, of which the service is told one. */
@Tag("slow")
class ClusterTest extends StoreContract {

    @TempDir
    static Path folder;

    private RedisCluster cluster;

    @BeforeAll
    void startCluster() throws IOException {
        cluster = new RedisCluster(folder, "cluster-node-timeout 2000");
    }

    @Override
    void stopStore() {
        cluster.close();
    }

    @Override
    TokenServiceBuilder settings() {
        return TokenService.builder().redis(cluster.nodes().get(0).uri()).deadline(Duration.ofSeconds(30));
    }

    private static String keyIn(String start, int third) {
        return IntStream.range(0, 1_000)
                .mapToObj(i -> start + i)
                .filter(key -> slotOf(key) * 3 / RedisCluster.SLOTS == third)
                .findFirst()
                .orElseThrow();
    }

    private static int slotOf(String key) {
        return SlotHash.getSlot("{tokens:" + key + "}");
    }

    @Test
    void keysSpreadOverTheNodesFromAnyListOfThem() {
        String seeds = "redis://127.0.0.1:" + Ports.free() + ",127.0.0.1:"
                + cluster.nodes().get(1).port();
        try (TokenService tokens = settings().redis(seeds).start()) {
            assertThat(Served.all(tokens, 60, i -> register("spread" + i, 1))).allMatch(TokenResult::granted);
        }
        assertThat(cluster.nodes())
                .filteredOn(node -> node.call("KEYS *spread*").contains("spread"))
                .hasSizeGreaterThanOrEqualTo(3);
    }

    @Test
    void aStockMovesWithItsSlot() {
        String key = keyIn("moving", 0);
        String slot = "CLUSTER SETSLOT " + slotOf(key);
        Redis from = cluster.nodes().get(0);
        Redis to = cluster.nodes().get(1);
        try (TokenService tokens = settings().start()) {
            Served.expect(tokens, register(key, 10).withId("new"), GRANTED, 10);
            to.call(slot + " IMPORTING " + idOf(from));
            from.call(slot + " MIGRATING " + idOf(to));
            String migrate = "MIGRATE 127.0.0.1 " + to.port() + " fairing:{tokens:" + key;
            from.call(migrate + "}:stock 0 5000");
            CompletableFuture<TokenResult> meanwhile = tokens.send(reduce(key));
            await().until(() ->
                    tokens.meters().get("fairing.tokens.redis.faults").getAsLong() > 0);
            from.call(migrate + "}:ids 0 5000");
            Stream.of(to, from).forEach(node -> node.call(slot + " NODE " + idOf(to)));
            assertThat(meanwhile.join().remaining()).isEqualTo(9);
            Served.expect(tokens, register(key, 10).withId("new"), GRANTED, 10);
        }
    }

    @Test
    void aReplicaTakesOverFromAKilledMaster() throws IOException {
        String key = keyIn("failing", 2);
        Redis master = cluster.nodes().get(2);
        Redis replica = cluster.addReplicaOf(master);
        try (Served served = new Served(settings())) {
            served.expect(register(key, 10), GRANTED, 10);
            served.expect(reduce(key).withId("a"), GRANTED, 9);
            replica.awaitReply("KEYS *" + key + "*", "}:ids");
            replica.awaitReply("READONLY\r\nHGET fairing:{tokens:" + key + "}:stock remaining", "\n9\r");
            cluster.kill(master);
            served.expect(reduce(key).withId("b"), GRANTED, 8);
            served.expect(reduce(key).withId("a"), GRANTED, 9);
        }
        cluster.nodes().forEach(node -> node.awaitReply("CLUSTER INFO", "cluster_state:ok"));
    }
}
