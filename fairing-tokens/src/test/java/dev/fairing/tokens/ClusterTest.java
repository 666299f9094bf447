package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.shaded.io.lettuce.core.cluster.SlotHash;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.Redis;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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
    private static final int SLOTS = 16_384;

    @TempDir
    static Path folder;

    private final List<Redis> nodes = new ArrayList<>();
    private final List<Integer> busPorts = new ArrayList<>();

    @BeforeAll
    void startCluster() throws IOException {
        for (int i = 0; i < 3; i++) {
            join().call("CLUSTER ADDSLOTSRANGE " + i * SLOTS / 3 + " " + ((i + 1) * SLOTS / 3 - 1));
        }
        nodes.forEach(node -> node.awaitReply("CLUSTER INFO", "cluster_state:ok"));
    }

    private Redis join() throws IOException {
        busPorts.add(Ports.free());
        Redis node = Redis.start(
                folder,
                "cluster-enabled yes",
                "cluster-node-timeout 2000",
                "cluster-port " + busPorts.get(nodes.size()));
        for (int i = 0; i < nodes.size(); i++) {
            node.call("CLUSTER MEET 127.0.0.1 " + nodes.get(i).port() + " " + busPorts.get(i));
        }
        nodes.add(node);
        return node;
    }

    @Override
    void stopStore() {
        nodes.forEach(Redis::close);
    }

    @Override
    TokenServiceBuilder settings() {
        return TokenService.builder().redis(nodes.get(0).uri()).deadline(Duration.ofSeconds(30));
    }

    private static String idOf(Redis node) {
        return node.call("CLUSTER MYID").lines().toList().get(1);
    }

    private static String keyIn(String start, int third) {
        return IntStream.range(0, 1_000)
                .mapToObj(i -> start + i)
                .filter(key -> slotOf(key) * 3 / SLOTS == third)
                .findFirst()
                .orElseThrow();
    }

    private static int slotOf(String key) {
        return SlotHash.getSlot(ScriptCall.keysOf(key)[0]);
    }

    @Test
    void keysSpreadOverTheNodesFromAnyListOfThem() {
        String seeds = "redis://127.0.0.1:" + Ports.free() + ",127.0.0.1:"
                + nodes.get(1).port();
        try (TokenService tokens = settings().redis(seeds).start()) {
            assertThat(Served.all(tokens, 60, i -> register("spread" + i, 1))).allMatch(TokenResult::granted);
        }
        assertThat(nodes)
                .filteredOn(node -> node.call("KEYS *spread*").contains("spread"))
                .hasSizeGreaterThanOrEqualTo(3);
    }

    @Test
    void aStockMovesWithItsSlot() {
        String key = keyIn("moving", 0);
        String slot = "CLUSTER SETSLOT " + slotOf(key);
        Redis from = nodes.get(0);
        Redis to = nodes.get(1);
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
        Redis master = nodes.get(2);
        Redis replica = join();
        replica.awaitReply("CLUSTER REPLICATE " + idOf(master), "+OK\r\n+OK");
        replica.awaitReply("INFO replication", "master_link_status:up");
        nodes.forEach(node -> node.awaitReply("CLUSTER REPLICAS " + idOf(master), idOf(replica)));
        try (Served served = new Served(settings())) {
            served.expect(register(key, 10), GRANTED, 10);
            served.expect(reduce(key).withId("a"), GRANTED, 9);
            replica.awaitReply("KEYS *" + key + "*", "}:ids");
            replica.awaitReply("READONLY\r\nHGET fairing:{tokens:" + key + "}:stock remaining", "\n9\r");
            nodes.remove(master);
            master.close();
            served.expect(reduce(key).withId("b"), GRANTED, 8);
            served.expect(reduce(key).withId("a"), GRANTED, 9);
        }
        nodes.forEach(node -> node.awaitReply("CLUSTER INFO", "cluster_state:ok"));
    }
}
