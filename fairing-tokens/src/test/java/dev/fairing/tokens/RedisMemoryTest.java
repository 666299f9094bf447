package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.OUTCOME_UNKNOWN;
import static dev.fairing.tokens.Outcome.UNKNOWN_KEY;
import static dev.fairing.tokens.Served.expect;
import static dev.fairing.tokens.TokenRequest.cancel;
import static dev.fairing.tokens.TokenRequest.delete;
import static dev.fairing.tokens.TokenRequest.query;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static dev.fairing.tokens.TokenRequest.reserve;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Redis;
import dev.fairing.testkit.RedisCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Redis that is full, or that would evict keys if it were. */
@Tag("slow")
class RedisMemoryTest extends WithRedis {
    private static void expectNoKeyCanBeEvicted(Redis redis) {
        await().atMost(AMPLE)
                .untilAsserted(() -> assertThat(redis.call("INFO keyspace")).contains(",expires=0,"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"volatile-lru", "volatile-ttl"})
    void aFullRedisThatEvictsKeepsEveryIdAndStock(String policy) throws IOException {
        Redis redis = redis("maxmemory 4mb", "maxmemory-policy " + policy, "rename-command CONFIG \"\"");
        TokenService tokens = keep(on(redis.port()).start());
        expect(tokens, register("k", 10, Duration.ofHours(1)), GRANTED, 10);
        expect(tokens, reduce("k").withId("a"), GRANTED, 9);
        expect(tokens, reserve("k", "r", 2, Duration.ofHours(1)).withId("b"), GRANTED, 7);

        // Another program's cache, and then its data that must stay.
        for (String expiry : List.of(" EX 86400", "")) {
            for (int i = 0; i < 100; i++) {
                redis.call("SET other" + i + expiry.length() + " " + "x".repeat(50_000) + expiry);
            }
        }
        assertThat(redis.call("INFO stats")).containsPattern("evicted_keys:[1-9]");

        assertThat(expect(tokens, reduce("k").withId("a"), GRANTED, 9).replayed())
                .isTrue();
        expect(tokens, query("k"), GRANTED, 7);
        expect(tokens, cancel("k", "r"), GRANTED, 9);
    }

    @Test
    void aPolicyThatCanEvictAnyKeyStopsTheStartIfThereIsALimit() throws IOException {
        assertThatThrownBy(on(
                        redis("maxmemory 1gb", "maxmemory-policy allkeys-lru").port())::start)
                .hasMessageContainingAll("allkeys-lru", "noeviction");
        expect(withTen(on(redis("maxmemory-policy allkeys-lru").port())), reduce("k"), GRANTED, 9);
    }

    @Test
    void aPolicyThatCannotBeReadIsNotTakenForASafeOne() throws IOException {
        assertThatThrownBy(on(
                        redis("user default on nopass ~* &* +@all -@dangerous").port())::start)
                .hasMessageContaining("Allow this user EVAL and INFO");
    }

    @Test
    void aMasterOfAClusterIsNotUsedWhileItsPolicyIsUnsafe() throws IOException {
        List<Redis> masters = keep(new RedisCluster(folder)).nodes();
        TokenService tokens = withTen(on(masters.get(0).port()).deadline(Duration.ofSeconds(1)));
        Redis owner = masters.stream()
                .filter(master -> master.call("KEYS *").contains("{tokens:k}"))
                .findFirst()
                .orElseThrow();

        owner.call("CONFIG SET maxmemory 1gb maxmemory-policy allkeys-lfu");
        await().atMost(AMPLE)
                .untilAsserted(() -> assertThat(tokens.fault().orElse("")).contains(":" + owner.port(), "allkeys-lfu"));
        assertThat(expect(tokens, reduce("k"), OUTCOME_UNKNOWN, -1).message()).contains("allkeys-lfu");
        assertThatThrownBy(on(masters.get(0).port())::start).hasMessageContaining("allkeys-lfu");

        owner.call("CONFIG SET maxmemory-policy noeviction");
        await().atMost(AMPLE).untilAsserted(() -> expect(tokens, reduce("k").withId("a"), GRANTED, 9));
    }

    @Test
    void keysThatCameWithATimeToLiveLoseItAndTheStockStillExpires() throws IOException {
        Redis redis = redis();
        String key = "fairing:{tokens:k}:";
        redis.call(String.join(
                "\r\n",
                "HSET " + key + "stock format 1 remaining 5 total 6 reserved 1 r:r 1",
                "ZADD " + key + "holds 4102444800000 r",
                "HSET " + key + "ids \"\" 4102444800000",
                "HSET " + key + "older-ids \"\" 4102444800000"));
        Stream.of("stock", "holds", "ids", "older-ids")
                .forEach(name -> redis.call("PEXPIREAT " + key + name + " 4102444800000"));

        TokenService tokens = keep(on(redis.port()).start());
        expectNoKeyCanBeEvicted(redis);
        assertThat(redis.call("HGET " + key + "stock expires")).contains("4102444800000");
        expect(tokens, query("k"), GRANTED, 5);
        redis.call("HSET " + key + "stock expires 1");
        expect(tokens, query("k"), UNKNOWN_KEY, -1);
    }

    @Test
    void whatHasExpiredIsRemovedWithoutAnyRequest() throws IOException {
        Redis redis = redis();
        TokenService tokens = keep(on(redis.port())
                .idWindow(Duration.ofSeconds(1))
                .deadline(Duration.ofSeconds(1))
                .start());
        for (TokenRequest made : List.of(register("lasting", 5), register("passing}:ids", 5, Duration.ofSeconds(2)))) {
            expect(tokens, made.withId("a"), GRANTED, 5);
            expect(tokens, reserve(made.command.key(), "r", 1, Duration.ofHours(1)), GRANTED, 4);
        }
        expectNoKeyCanBeEvicted(redis);

        String trace = "fairing:{tokens:passing}:ids}:stock";
        await().atMost(AMPLE)
                .untilAsserted(() -> assertThat(redis.call("KEYS *").lines().filter(line -> line.startsWith("fairing")))
                        .containsExactlyInAnyOrder(
                                "fairing:{tokens:lasting}:stock", "fairing:{tokens:lasting}:holds", trace));
        // As if an hour had passed.
        redis.call("HSET " + trace + " serial 1");
        redis.awaitReply("EXISTS " + trace, ":0");
        expect(tokens, query("lasting"), GRANTED, 4);
        assertThat(tokens.fault()).isEmpty();
    }

    @Test
    void aFullRedisRefusesOnlyWhatNeedsMoreMemory() throws IOException {
        Redis redis = redis();
        TokenService tokens = withTen(on(redis.port()));
        expect(tokens, reduce("k").withId("early"), GRANTED, 9);
        expect(tokens, reserve("k", "r", 2, AMPLE), GRANTED, 7);
        redis.call("CONFIG SET maxmemory 1");

        List<TokenRequest> together = List.of(
                reduce("k").withId("a"),
                query("k"),
                reduce("k").withId("early"),
                reserve("k", "s", 1, AMPLE),
                cancel("k", "absent").withId("b"),
                cancel("k", "r").withId("c"),
                register("other", 1).withId("d"),
                delete("other").withId("e"));
        assertThat(Served.all(tokens, together.size(), together::get))
                .map(result -> result.outcome() + " " + result.remaining())
                .containsExactly(
                        "overloaded -1",
                        "granted 7",
                        "granted 9",
                        "overloaded -1",
                        "overloaded -1",
                        "granted 9",
                        "overloaded -1",
                        "overloaded -1");
        assertThat(redis.call("KEYS *other*")).startsWith("*0");
        assertThat(tokens.fault()).get().asString().contains("maxmemory");

        TokenService startedWhileFull = keep(on(redis.port()).start());
        expect(startedWhileFull, delete("k").withId("f"), GRANTED, -1);
        assertThat(expect(tokens, delete("k").withId("f"), GRANTED, -1).replayed())
                .isTrue();
        expect(tokens, query("k"), UNKNOWN_KEY, -1);

        redis.call("CONFIG SET maxmemory 0");
        expect(tokens, register("k", 5), GRANTED, 5);
        expect(tokens, reduce("k").withId("a"), GRANTED, 4);
    }
}
