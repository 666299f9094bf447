package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.OUTCOME_UNKNOWN;
import static dev.fairing.tokens.Outcome.OVERLOADED;
import static dev.fairing.tokens.Outcome.SOLD_OUT;
import static dev.fairing.tokens.Served.expect;
import static dev.fairing.tokens.TokenRequest.query;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Ports;
import dev.fairing.testkit.Proxy;
import dev.fairing.testkit.Redis;
import dev.fairing.tokens.calls.Calls;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A service on its own, with no client to retry for it. */
@Tag("slow")
class RedisFaultsTest extends WithRedis {
    /** With its line end, since the service's regular check of its permissions also names the command. */
    private static final String SCRIPT_CALL = "EVALSHA\r\n";

    @Test
    void aLostReplyNeverTakesTwice() throws IOException {
        Proxy proxy = keep(new Proxy(redis().port()));
        TokenService tokens = withTen(on(proxy.port()));
        proxy.dropReplyTo(SCRIPT_CALL);
        assertThat(expect(tokens, reduce("k").withId("a"), GRANTED, 9).replayed())
                .isTrue();
        expect(tokens, reduce("k").withId("a"), GRANTED, 9);

        proxy.dropReplyTo(SCRIPT_CALL);
        expect(tokens, reduce("k"), OUTCOME_UNKNOWN, -1);
        expect(tokens, query("k"), GRANTED, 8);
        assertThat(proxy.dropped()).isEqualTo(2);
    }

    @Test
    void aFlushedScriptAndARestartCostNoRequest() throws IOException {
        Redis redis = redis("appendonly yes", "appendfsync always");
        TokenService tokens = withTen(on(redis.port()));
        redis.call("SCRIPT FLUSH");
        expect(tokens, reduce("k"), GRANTED, 9);
        redis.close();
        CompletableFuture<TokenResult> meanwhile = tokens.send(reduce("k").withId("a"));
        redis.start();
        assertThat(meanwhile.join().remaining()).isEqualTo(8);
        expect(tokens, reduce("k"), GRANTED, 7);
    }

    @Test
    void aSilentRedisIsDroppedAndItsRequestsEndAsUnknown() throws IOException {
        Proxy proxy = keep(new Proxy(redis().port()));
        TokenService tokens = withTen(on(proxy.port()).deadline(Duration.ofMillis(300)));
        int connections = proxy.accepted();
        proxy.stall();
        assertThat(Served.all(tokens, 5, i -> reduce("k").withId("id" + i)))
                .allMatch(result -> result.outcome() == OUTCOME_UNKNOWN);
        await().atMost(AMPLE)
                .until(() -> tokens.send(reduce("k").withId("id0")).join().granted());
        assertThat(proxy.accepted()).isGreaterThan(connections);
        expect(tokens, query("k"), GRANTED, 9);
    }

    @Test
    void theQueueForARedisThatIsDownIsBounded() throws IOException {
        Redis redis = redis("appendonly yes", "appendfsync always");
        // Netty's leak detection makes so many requests slow on a busy machine.
        TokenService tokens = withTen(on(redis.port()).deadline(AMPLE.multipliedBy(2)));
        redis.close();
        List<CompletableFuture<TokenResult>> waiting = Stream.generate(() -> tokens.send(query("k")))
                .limit(Calls.MAX_PENDING)
                .toList();
        expect(tokens, reduce("k"), OVERLOADED, -1);
        assertThat(tokens.fault()).isPresent();
        redis.start();
        assertThat(waiting).allMatch(each -> each.join().remaining() == 10);
        await().until(() -> tokens.fault().isEmpty());
    }

    @Test
    void aDemotedMasterIsLeftOnceTheSentinelCanBeAsked() throws IOException {
        Redis first = redis();
        Redis second = replicaOf(first);
        Redis sentinel = keep(Redis.sentinel(folder, first, 9));
        Proxy toSentinel = keep(new Proxy(sentinel.port()));
        TokenService tokens = withTen(on(0).redis("redis-sentinel://127.0.0.1:" + toSentinel.port() + "#main")
                .waitForReplicas(1));
        toSentinel.refuse(true);
        // The service asks twice a second, and a question that is under way must not find the new master either.
        toSentinel.stall();
        sentinel.call("SENTINEL REMOVE main");
        second.call("REPLICAOF NO ONE");
        first.call("REPLICAOF 127.0.0.1 " + second.port());
        sentinel.call("SENTINEL MONITOR main 127.0.0.1 " + second.port() + " 9");

        CompletableFuture<TokenResult> meanwhile = tokens.send(reduce("k").withId("a"));
        await().until(() -> tokens.meters().get("fairing.tokens.redis.faults").getAsLong() > 1);
        assertThat(meanwhile).isNotDone();
        toSentinel.refuse(false);
        assertThat(meanwhile.join().remaining()).isEqualTo(9);
        assertThat(second.call("HGET fairing:{tokens:k}:stock remaining")).contains("9");
    }

    @Test
    void aSentinelFailoverUnderLoadLosesNoConfirmedGrant() throws IOException {
        Redis master = redis();
        Redis replica = replicaOf(master);
        Redis spare = redis("replicaof 127.0.0.1 " + master.port(), "replica-priority 0");
        spare.awaitReply("INFO replication", "master_link_status:up");
        Redis sentinel = keep(Redis.sentinel(folder, master, 1, "requirepass watch"));
        sentinel.awaitReply("AUTH watch\r\nSENTINEL MASTER main", "num-slaves\r\n$1\r\n2");
        Served served = keep(new Served(TokenService.builder()
                .redis("redis-sentinel://127.0.0.1:" + Ports.free() + ",127.0.0.1:" + sentinel.port() + "#main")
                .sentinelPassword("watch")
                .waitForReplicas(2)));
        served.expect(register("k", 5_000), GRANTED, 5_000);
        List<CompletableFuture<TokenResult>> takes = Stream.generate(() -> served.client.send(reduce("k")))
                .limit(6_000)
                .toList();
        takes.get(1_000).join();
        master.close();
        replica.awaitReply("ROLE", "master");
        // It comes back empty, and is the second replica that the service waits for.
        master.start();
        master.awaitReply("REPLICAOF 127.0.0.1 " + replica.port(), "+OK");

        assertThat(takes.stream()
                        .map(CompletableFuture::join)
                        .collect(Collectors.groupingBy(TokenResult::outcome, Collectors.counting())))
                .isEqualTo(Map.of(GRANTED, 5_000L, SOLD_OUT, 1_000L));
        served.expect(query("k"), GRANTED, 0);
    }

    @Test
    void aChangeThatNoReplicaHasIsUnknownHoweverOftenItIsRetried() throws IOException {
        Redis master = redis();
        Redis replica = replicaOf(master);
        TokenServiceBuilder settings = on(master.port()).waitForReplicas(1).deadline(Duration.ofSeconds(1));
        TokenService tokens = withTen(settings);
        TokenService other = keep(settings.start());
        // Frozen, it still counts for all that it had. So a replay that wrote nothing would pass for confirmed.
        signal("STOP", replica);
        expect(tokens, reduce("k").withId("a"), OUTCOME_UNKNOWN, -1);
        expect(other, reduce("k").withId("a"), OUTCOME_UNKNOWN, -1);
        replica.close();
        assertThat(expect(tokens, reduce("k").withId("a"), OUTCOME_UNKNOWN, -1).message())
                .contains("0 of 1 replicas");
        expect(tokens, query("k"), GRANTED, 9);
        assertThat(tokens.fault()).isPresent();

        replica.start();
        await().atMost(AMPLE).untilAsserted(() -> expect(tokens, reduce("k").withId("a"), GRANTED, 9));
    }

    private static void signal(String name, Redis redis) throws IOException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + redis.pid())
                        .start()
                        .onExit()
                        .join()
                        .exitValue())
                .isZero();
    }

    @Test
    void waitingForTheDiskNeedsARedisThatCanConfirmIt() throws IOException {
        assertThatThrownBy(on(redis().port()).waitForDisk(true)::start).hasMessageContaining("cannot confirm");
        Redis redis = redis("appendonly yes", "appendfsync always");
        TokenServiceBuilder settings = on(redis.port()).waitForDisk(true);
        if (redis.call("INFO server").contains("redis_version:7.0.")) {
            assertThatThrownBy(settings::start).hasMessageContaining("unknown command 'WAITAOF'");
        } else {
            expect(withTen(settings), reduce("k"), GRANTED, 9);
        }
    }

    @Test
    void aBrokenStockHoldsUpNoOtherAndHealthNamesItUntilItIsMended() throws IOException {
        Redis redis = redis();
        TokenService tokens = withTen(on(redis.port()));
        redis.call("SET fairing:{tokens:bad}:ids text");
        expect(tokens, reduce("bad").withId("a"), OUTCOME_UNKNOWN, -1);
        expect(tokens, reduce("k"), GRANTED, 9);
        await().during(Duration.ofSeconds(6))
                .atMost(AMPLE)
                .failFast(() -> tokens.fault().isEmpty())
                .until(() -> tokens.fault().orElse("").matches("The stock 'bad'.*WRONGTYPE.*"));
        redis.call("DEL fairing:{tokens:bad}:ids");
        await().atMost(AMPLE).until(() -> tokens.fault().isEmpty());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://:hidden@localhost",
                "redis://:hidden @localhost",
                "redis://:hidden@localhost:x",
                "redis-sentinel://hidden@localhost"
            })
    void aWrongUriIsRefusedWithoutItsPassword(String uri) {
        assertThatThrownBy(on(0).redis(uri)::start)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageNotContaining("hidden")
                .hasNoCause();
    }
}
