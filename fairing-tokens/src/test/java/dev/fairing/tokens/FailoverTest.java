package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.OUTCOME_UNKNOWN;
import static dev.fairing.tokens.Outcome.SOLD_OUT;
import static dev.fairing.tokens.Served.expect;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.shaded.io.lettuce.core.cluster.SlotHash;
import dev.fairing.testkit.Redis;
import dev.fairing.testkit.RedisCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With default settings, a master is killed under load while its replica is behind. */
@Tag("slow")
class FailoverTest extends WithRedis {
    private static final int STOCK = 6_000;

    private static long awaited(TokenService tokens) {
        return tokens.meters().get("fairing.tokens.redis.replicas").getAsLong();
    }

    /** @param fallBehind keeps the replica from getting any more changes, until the master is gone */
    private void sellThroughFailover(String uri, Runnable fallBehind, Runnable kill) {
        Served served = keep(new Served(TokenService.builder().redis(uri)));
        served.expect(register("k", STOCK), GRANTED, STOCK);

        List<CompletableFuture<TokenResult>> takes = new ArrayList<>();
        IntConsumer buy = count -> Stream.generate(() -> served.client.send(reduce("k")))
                .limit(count)
                .forEach(takes::add);
        buy.accept(2_000);
        takes.get(1_000).join();
        fallBehind.run();
        buy.accept(2_000);
        // Without waiting for the replica, these would be granted now, and sold again after the failover.
        await().atMost(AMPLE)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> takes.get(3_999).isDone()
                        || served.service
                                        .meters()
                                        .get("fairing.tokens.redis.faults")
                                        .getAsLong()
                                > 0);
        kill.run();
        buy.accept(3_000);

        List<TokenResult> results = takes.stream().map(CompletableFuture::join).toList();
        assertThat(results.stream()
                        .filter(TokenResult::granted)
                        .mapToLong(TokenResult::remaining)
                        .sorted()
                        .toArray())
                .isEqualTo(LongStream.range(0, STOCK).toArray());
        assertThat(results).filteredOn(result -> result.outcome() == SOLD_OUT).hasSize(1_000);
        await().atMost(AMPLE).until(() -> served.service.fault().isEmpty());
    }

    /** The replica stays up and answers its Sentinel or cluster, but cannot log in to its master again. */
    private static void cutOff(Redis replica) {
        replica.call("CONFIG SET masteruser nobody masterauth wrong\r\nCLIENT KILL TYPE master");
    }

    @Test
    void behindASentinelNoTokenIsSoldTwice() throws IOException {
        Redis master = redis();
        Redis replica = replicaOf(master);
        Redis sentinel = keep(Redis.sentinel(folder, master, 1));
        sentinel.awaitReply("SENTINEL REPLICAS main", "master-link-status\r\n$2\r\nok");
        sellThroughFailover(
                "redis-sentinel://127.0.0.1:" + sentinel.port() + "#main", () -> cutOff(replica), master::close);
    }

    @Test
    void inAClusterNoTokenIsSoldTwice() throws IOException {
        RedisCluster cluster = keep(new RedisCluster(folder, "cluster-node-timeout 2000"));
        Redis master = cluster.nodes().get(SlotHash.getSlot("{tokens:k}") * 3 / RedisCluster.SLOTS);
        Redis replica = cluster.addReplicaOf(master);
        sellThroughFailover(cluster.nodes().get(0).uri(), () -> cutOff(replica), () -> cluster.kill(master));
    }

    @Test
    void aReplicaCountsFromWhenItAttachesUntilItsSentinelGivesItUp() throws IOException {
        Redis master = redis();
        Redis replica = replicaOf(master);
        Redis sentinel = keep(Redis.sentinel(folder, master, 1));
        sentinel.awaitReply("SENTINEL REPLICAS main", "master-link-status");
        TokenService tokens = withTen(on(0).redis("redis-sentinel://127.0.0.1:" + sentinel.port() + "#main")
                .deadline(Duration.ofSeconds(1)));

        replica.close();
        assertThat(expect(tokens, reduce("k").withId("a"), OUTCOME_UNKNOWN, -1).message())
                .contains("0 of 1 replicas");
        await().atMost(AMPLE).untilAsserted(() -> expect(tokens, reduce("k").withId("a"), GRANTED, 9));
        replica.start();
        await().atMost(AMPLE).until(() -> awaited(tokens) == 1);
    }

    @Test
    void aSentinelThatIsCutOffItselfCannotGiveAReplicaUp() throws IOException {
        Redis master = redis();
        Redis replica = replicaOf(master);
        Redis sentinel = keep(Redis.sentinel(folder, master, 2));
        sentinel.awaitReply("SENTINEL REPLICAS main", "master-link-status");
        TokenService tokens = withTen(on(0).redis("redis-sentinel://127.0.0.1:" + sentinel.port() + "#main")
                .deadline(Duration.ofSeconds(1)));

        replica.close();
        await().atMost(AMPLE)
                .until(() -> sentinel.call("SENTINEL REPLICAS main").matches("(?s).*s-down-time\r\n\\$4\r\n[3-9].*"));
        expect(tokens, reduce("k").withId("a"), OUTCOME_UNKNOWN, -1);
    }
}
