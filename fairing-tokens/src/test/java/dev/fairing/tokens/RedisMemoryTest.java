package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.UNKNOWN_KEY;
import static dev.fairing.tokens.Served.expect;
import static dev.fairing.tokens.TokenRequest.cancel;
import static dev.fairing.tokens.TokenRequest.delete;
import static dev.fairing.tokens.TokenRequest.query;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static dev.fairing.tokens.TokenRequest.reserve;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Redis;
import dev.fairing.testkit.RedisCluster;
import dev.fairing.testkit.Warnings;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A Redis that is full, or that would evict keys if it were. */
@Tag("slow")
class RedisMemoryTest extends WithRedis {
    private final Warnings warnings = keep(new Warnings("dev.fairing.tokens"));

    private static long mayEvict(TokenService tokens) {
        return tokens.meters().get("fairing.tokens.redis.may.evict").getAsLong();
    }

    @Test
    void aPolicyThatEvictsIsNamedAtTheStartEvenWhereConfigIsForbidden() throws IOException {
        Redis redis = redis("maxmemory-policy volatile-lru", "rename-command CONFIG \"\"");
        assertThat(mayEvict(keep(on(redis.port()).start()))).isEqualTo(1);
        assertThat(warnings.lines()).singleElement().asString().contains("volatile-lru", "noeviction");
    }

    @Test
    void aPolicyThatCannotBeReadIsNotTakenForASafeOne() throws IOException {
        Redis redis = redis("user default on nopass ~* &* +@all -@dangerous");
        assertThat(mayEvict(keep(on(redis.port()).start()))).isEqualTo(-1);
        assertThat(warnings.lines()).singleElement().asString().contains("does not show its maxmemory-policy");
    }

    @Test
    void aPolicyThatChangesLaterIsNoticedOnAnyMasterOfACluster() throws IOException {
        List<Redis> masters = keep(new RedisCluster(folder)).nodes();
        TokenService tokens = keep(on(masters.get(0).port()).start());
        assertThat(mayEvict(tokens)).isZero();
        assertThat(warnings.lines()).isEmpty();
        masters.get(2).call("CONFIG SET maxmemory-policy allkeys-lfu");
        await().atMost(AMPLE)
                .until(() -> mayEvict(tokens) == 1 && !warnings.lines().isEmpty());
        assertThat(warnings.lines())
                .singleElement()
                .asString()
                .contains(":" + masters.get(2).port(), "allkeys-lfu");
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
