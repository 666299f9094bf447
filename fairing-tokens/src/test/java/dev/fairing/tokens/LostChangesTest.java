package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.OUTCOME_UNKNOWN;
import static dev.fairing.tokens.Outcome.UNKNOWN_KEY;
import static dev.fairing.tokens.Served.expect;
import static dev.fairing.tokens.TokenRequest.delete;
import static dev.fairing.tokens.TokenRequest.query;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static dev.fairing.tokens.TokenRequest.restock;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Proxy;
import dev.fairing.testkit.Redis;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A Redis that comes back with less than it had. */
@Tag("slow")
class LostChangesTest extends WithRedis {
    private static void restart(Redis redis) throws IOException {
        redis.close();
        redis.start();
    }

    private static void expectHalted(TokenService tokens) {
        await().atMost(AMPLE).until(() -> tokens.fault().orElse("").contains("The stock 'k' cannot be used"));
        for (TokenRequest request :
                List.of(reduce("k").withId("new-buyer"), register("k", 10), restock("k", 1), query("k"))) {
            assertThat(expect(tokens, request, OUTCOME_UNKNOWN, -1).message())
                    .contains("has lost changes", "delete the stock");
        }
    }

    @Test
    void anOlderSnapshotHaltsTheStockForAllServersUntilItIsRegisteredAgain() throws IOException {
        Redis redis = redis();
        TokenService first = withTen(on(redis.port()));
        TokenService second = keep(on(redis.port()).start());
        expect(first, register("other", 3), GRANTED, 3);
        expect(first, reduce("k").withId("a"), GRANTED, 9);
        redis.call("SAVE");
        expect(first, reduce("k").withId("b"), GRANTED, 8);
        expect(second, reduce("k").withId("c"), GRANTED, 7);

        restart(redis);
        // No request has come yet.
        redis.awaitReply("HEXISTS fairing:{tokens:k}:stock halted", ":1");
        expectHalted(first);
        expectHalted(keep(on(redis.port()).start()));
        expect(first, reduce("k").withId("a"), GRANTED, 9);
        expect(first, reduce("other"), GRANTED, 2);

        expect(first, delete("k"), GRANTED, -1);
        expect(first, register("k", 7), GRANTED, 7);
        expect(second, reduce("k").withId("new-buyer"), GRANTED, 6);
        await().atMost(AMPLE)
                .until(() -> first.fault().isEmpty() && second.fault().isEmpty());
    }

    @Test
    void theFirstRequestAfterTheRestartIsAlreadyRefused() throws IOException {
        Redis redis = redis();
        TokenService tokens = withTen(on(redis.port()));
        redis.call("SAVE");
        expect(tokens, reduce("k", 10), GRANTED, 0);
        redis.close();
        CompletableFuture<TokenResult> waiting = tokens.send(reduce("k").withId("a"));
        redis.start();
        assertThat(waiting.join().message()).contains("has lost changes");
    }

    @Test
    void itIsNoticedAlthoughAnotherServerHasSoldOnOrRegisteredAgain() throws IOException {
        for (boolean saved : List.of(true, false)) {
            Redis redis = redis();
            Proxy proxy = keep(new Proxy(redis.port()));
            TokenService witness = withTen(on(proxy.port()));
            redis.call(saved ? "SAVE" : "PING");
            expect(witness, reduce("k"), GRANTED, 9);
            proxy.refuse(true);
            restart(redis);

            TokenService unaware = keep(on(redis.port()).start());
            unaware.send(register("k", 10)).join();
            assertThat(Served.all(unaware, 3, i -> reduce("k"))).allMatch(TokenResult::granted);
            proxy.refuse(false);
            expectHalted(witness);
            expect(unaware, reduce("k"), OUTCOME_UNKNOWN, -1);
            expectHalted(unaware);
        }
    }

    @Test
    void aStockThatHasVanishedIsHaltedAndNotRegisteredAnew() throws IOException {
        Redis redis = redis();
        TokenService tokens = withTen(on(redis.port()));
        restart(redis);
        expectHalted(tokens);
    }

    @Test
    void aRestartThatLosesNothingHaltsNothingWhateverOthersDidBefore() throws IOException {
        Redis redis = redis();
        TokenService witness = withTen(on(redis.port()));
        TokenService other = keep(on(redis.port()).start());
        for (String key : List.of("deleted", "remade", "removed")) {
            expect(witness, register(key, 5), GRANTED, 5);
        }
        expect(witness, register("expired", 5, Duration.ofMillis(1)), GRANTED, 5);
        expect(other, delete("deleted"), GRANTED, -1);
        expect(other, delete("remade"), GRANTED, -1);
        expect(other, register("remade", 2), GRANTED, 2);
        redis.call("DEL fairing:{tokens:removed}:stock");
        expect(witness, query("removed"), UNKNOWN_KEY, -1);

        for (int round = 0; round < 3; round++) {
            // Nothing has changed in the first round, so the second goes back to the same snapshot.
            redis.call(round == 1 ? "PING" : "SAVE");
            restart(redis);
            expect(witness, query("k"), GRANTED, round == 2 ? 9 : 10);
            expect(witness, query("deleted"), UNKNOWN_KEY, -1);
            expect(witness, query("expired"), UNKNOWN_KEY, -1);
            expect(witness, query("remade"), GRANTED, 2);
            if (round == 1) {
                expect(other, reduce("k").withId("a"), GRANTED, 9);
            }
        }
        await().atMost(AMPLE).until(() -> witness.fault().isEmpty());
    }

    @Test
    void aFailoverThatTheUserChoseNotToWaitForIsNoticed() throws IOException {
        Redis master = redis();
        Redis replica = replicaOf(master);
        Redis sentinel = keep(Redis.sentinel(folder, master, 9));
        TokenService tokens = withTen(on(0).redis("redis-sentinel://127.0.0.1:" + sentinel.port() + "#main")
                .waitForReplicas(0));
        replica.awaitReply("KEYS *", "}:stock");
        replica.call("REPLICAOF NO ONE");
        expect(tokens, reduce("k"), GRANTED, 9);
        master.close();
        sentinel.call("SENTINEL REMOVE main\r\nSENTINEL MONITOR main 127.0.0.1 " + replica.port() + " 9");
        expectHalted(tokens);
    }
}
