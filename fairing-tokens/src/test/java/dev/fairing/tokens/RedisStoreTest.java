package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.CONFLICT;
import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.OUTCOME_UNKNOWN;
import static dev.fairing.tokens.Outcome.SOLD_OUT;
import static dev.fairing.tokens.TokenRequest.cancel;
import static dev.fairing.tokens.TokenRequest.commit;
import static dev.fairing.tokens.TokenRequest.delete;
import static dev.fairing.tokens.TokenRequest.query;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static dev.fairing.tokens.TokenRequest.release;
import static dev.fairing.tokens.TokenRequest.reserve;
import static dev.fairing.tokens.TokenRequest.restock;
import static dev.fairing.tokens.stock.Command.MAX_COUNT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.testkit.Redis;
import dev.fairing.tokens.stock.Verdict;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class RedisStoreTest extends StoreContract {
    @TempDir
    static Path folder;

    private Redis redis;

    @BeforeAll
    void startRedis() throws IOException {
        redis = Redis.start(folder);
    }

    @Override
    void stopStore() {
        redis.close();
    }

    @Override
    TokenServiceBuilder settings() {
        return TokenService.builder().redis(redis.uri()).deadline(Duration.ofSeconds(30));
    }

    @Test
    void anySequenceOfRequestsGetsTheSameResultsAsInMemory() {
        Random random = new Random(7);
        List<TokenRequest> requests =
                Stream.generate(() -> any(random)).limit(20_000).toList();
        try (TokenService inRedis = settings().start();
                TokenService inMemory = TokenService.builder().start()) {
            List<TokenResult> expected = Served.all(inMemory, requests.size(), requests::get);
            assertThat(Served.all(inRedis, requests.size(), requests::get).stream()
                            .map(TokenResult::toString)
                            .toList())
                    .isEqualTo(expected.stream().map(TokenResult::toString).toList());
            assertThat(expected.stream().map(TokenResult::message).distinct()).hasSize(Verdict.values().length - 3);
            assertThat(inRedis.meters().get("fairing.tokens.redis.calls").getAsLong())
                    .isLessThan(requests.size());
        }
    }

    private static TokenRequest any(Random random) {
        String key = "any" + random.nextInt(3);
        String name = "r" + random.nextInt(3);
        long quantity = 1L + random.nextInt(3);
        TokenRequest request = switch (random.nextInt(14)) {
            case 0 -> register(key, random.nextInt(8));
            case 1 -> delete(key);
            case 2 -> query(key);
            case 3, 4 -> release(key, quantity);
            case 5 -> restock(key, random.nextInt(9) == 0 ? MAX_COUNT : quantity);
            case 6, 7 -> reserve(key, name, quantity, Duration.ofHours(1));
            case 8 -> commit(key, name);
            case 9 -> cancel(key, name);
            default -> reduce(key, quantity);
        };
        return random.nextBoolean() ? request : request.withId("id" + random.nextInt(10_000));
    }

    @Test
    void aStockOfFormat1Opens() throws IOException {
        try (InputStream sample = RedisStoreTest.class.getResourceAsStream("/tokens-format-1.redis")) {
            assertThat(redis.call(new String(sample.readAllBytes(), UTF_8))).doesNotContain("-ERR");
        }
        try (TokenService tokens = settings().start()) {
            Served.expect(tokens, query("sample"), GRANTED, 6);
            assertThat(Served.expect(tokens, reduce("sample", 2).withId("order-1"), GRANTED, 8)
                            .replayed())
                    .isTrue();
            Served.expect(tokens, reduce("sample", 20).withId("order-0"), SOLD_OUT, 10);
            Served.expect(tokens, cancel("sample", "basket"), GRANTED, 8);
            Served.expect(tokens, release("sample", 3), CONFLICT, 8);
        }
    }

    @Test
    void aStockOfALaterFormatIsLeftAlone() {
        redis.call("HSET fairing:{tokens:later}:stock format 2 remaining 5");
        try (TokenService tokens = settings().start()) {
            assertThat(Served.expect(tokens, reduce("later"), OUTCOME_UNKNOWN, -1)
                            .message())
                    .contains("format 2");
        }
        assertThat(redis.call("HGET fairing:{tokens:later}:stock remaining")).contains("5");
    }

    @Test
    void batchesThatOverlapKeepTheirOrderThroughEveryRefusal() {
        int count = 30_000;
        try (TokenService tokens = settings().start()) {
            Served.expect(tokens, register("ordered", count), GRANTED, count);
            List<CompletableFuture<TokenResult>> takes = new ArrayList<>();
            // Each refusal is soon over, so the call behind a refused one would often be allowed.

            CompletableFuture<Void> stop = new CompletableFuture<>();
            CompletableFuture<Void> disturbing = CompletableFuture.runAsync(
                    () -> {
                        for (int i = 0; !stop.isDone(); i++) {
                            redis.call("SCRIPT FLUSH");
                            redis.call("CONFIG SET min-replicas-to-write " + i % 2);
                            redis.call("CONFIG SET min-replicas-to-write 0");
                            LockSupport.parkNanos(2_000_000);
                        }
                    },
                    task -> new Thread(task).start());
            for (int i = 0; i < count; i++) {
                takes.add(tokens.send(
                        i % 2 == 0 ? reduce("ordered") : reduce("ordered").withId("id" + i)));
            }
            long[] remaining =
                    takes.stream().mapToLong(take -> take.join().remaining()).toArray();
            stop.complete(null);
            disturbing.join();
            assertThat(remaining)
                    .isEqualTo(
                            LongStream.range(0, count).map(i -> count - 1 - i).toArray());
        }
    }

    /** The script asks for a second call while more reservations have expired than it returns at once. */
    @Test
    void aBatchNeverOvertakesOneThatMustBeSentAgain() {
        int held = 3_000;
        try (TokenService tokens = settings().start()) {
            Served.expect(tokens, register("overtaken", held), GRANTED, held);
            assertThat(Served.all(tokens, held, i -> reserve("overtaken", "r" + i, 1, Duration.ofHours(1))))
                    .allMatch(TokenResult::granted);
            redis.call("ZUNIONSTORE fairing:{tokens:overtaken}:holds 1 fairing:{tokens:overtaken}:holds WEIGHTS 0");
            // From the loop, so that all are waiting before the first batch leaves.
            List<CompletableFuture<TokenResult>> takes = CompletableFuture.supplyAsync(
                            () -> Stream.generate(() -> tokens.send(reduce("overtaken")))
                                    .limit(1_000)
                                    .toList(),
                            tokens.loop)
                    .join();
            assertThat(takes.stream().mapToLong(take -> take.join().remaining()).toArray())
                    .isEqualTo(LongStream.range(0, 1_000).map(i -> held - 1 - i).toArray());
        }
    }
}
