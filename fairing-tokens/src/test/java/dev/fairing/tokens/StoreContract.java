package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.CONFLICT;
import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.INVALID;
import static dev.fairing.tokens.Outcome.SOLD_OUT;
import static dev.fairing.tokens.Outcome.UNKNOWN_KEY;
import static dev.fairing.tokens.Outcome.UNKNOWN_RESERVATION;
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
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every store does, seen through a server and a client. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StoreContract {
    private static final Duration LONG = Duration.ofHours(1);
    private static final Duration BRIEF = Duration.ofMillis(50);

    private Served served;
    private String key;

    abstract TokenServiceBuilder settings();

    @BeforeEach
    void serve() {
        served = served == null ? new Served(settings()) : served;
        key = UUID.randomUUID().toString();
    }

    @AfterAll
    void stop() {
        served.close();
        stopStore();
    }

    void stopStore() {}

    private void expect(TokenRequest request, Outcome outcome, long remaining) {
        served.expect(request, outcome, remaining);
    }

    @Test
    void aStockIsTakenToItsLastTokenAndNoFurther() {
        expect(register(key, 5), GRANTED, 5);
        expect(reduce(key), GRANTED, 4);
        expect(reduce(key, 5), SOLD_OUT, 4);
        expect(reduce(key, 4), GRANTED, 0);
        expect(reduce(key), SOLD_OUT, 0);
        expect(query(key), GRANTED, 0);
    }

    @Test
    void anUnknownKeyIsNotSoldOut() {
        Stream.of(
                        reduce(key),
                        query(key),
                        release(key),
                        restock(key, 1),
                        delete(key),
                        reserve(key, "r", 1, LONG),
                        commit(key, "r"),
                        cancel(key, "r"))
                .forEach(request -> expect(request, UNKNOWN_KEY, -1));
    }

    @Test
    void registeringAgainResetsNothingUntilTheStockIsDeleted() {
        expect(register(key, 0), GRANTED, 0);
        expect(register(key, 9), CONFLICT, 0);
        expect(restock(key, 2), GRANTED, 2);
        expect(reserve(key, "r", 1, LONG), GRANTED, 1);
        expect(delete(key), GRANTED, -1);
        expect(register(key, 9), GRANTED, 9);
        expect(cancel(key, "r"), UNKNOWN_RESERVATION, 9);
    }

    @Test
    void releaseGivesBackOnlyWhatWasTaken() {
        expect(register(key, 5), GRANTED, 5);
        expect(release(key), CONFLICT, 5);
        expect(reduce(key, 2), GRANTED, 3);
        expect(reserve(key, "r", 3, LONG), GRANTED, 0);
        expect(release(key, 3), CONFLICT, 0);
        expect(release(key, 2), GRANTED, 2);
        expect(commit(key, "r"), GRANTED, 2);
        expect(restock(key, 10), GRANTED, 12);
        expect(release(key, 3), GRANTED, 15);
        expect(release(key), CONFLICT, 15);
    }

    @Test
    void aReservationEndsOnce() {
        expect(register(key, 5), GRANTED, 5);
        expect(reserve(key, "a b\n", 2, LONG), GRANTED, 3);
        expect(reserve(key, "a b\n", 1, LONG), CONFLICT, 3);
        expect(reserve(key, "b", 4, LONG), SOLD_OUT, 3);
        expect(reserve(key, "b", 3, LONG), GRANTED, 0);
        expect(cancel(key, "b"), GRANTED, 3);
        expect(commit(key, "b"), UNKNOWN_RESERVATION, 3);
        expect(commit(key, "a b\n"), GRANTED, 3);
        expect(cancel(key, "a b\n"), UNKNOWN_RESERVATION, 3);
    }

    @Test
    void expiredReservationsAreAllBackBeforeTheNextAnswer() throws InterruptedException {
        int count = 5_000;
        expect(register(key, count), GRANTED, count);
        assertThat(served.all(count, i -> reserve(key, "r" + i, 1, Duration.ofSeconds(1))))
                .allMatch(TokenResult::granted);
        Thread.sleep(1_100);
        expect(reduce(key, count), GRANTED, 0);
        expect(commit(key, "r0"), UNKNOWN_RESERVATION, 0);
    }

    @Test
    void aStockExpiresOnlyIfAskedTo() throws InterruptedException {
        expect(register(key, 5, BRIEF), GRANTED, 5);
        Thread.sleep(3 * BRIEF.toMillis());
        expect(reduce(key), UNKNOWN_KEY, -1);
        expect(register(key, 5), GRANTED, 5);
        Thread.sleep(3 * BRIEF.toMillis());
        expect(reduce(key), GRANTED, 4);
    }

    @Test
    void aRepeatedIdGetsItsFirstResultWhateverHasHappenedSince() {
        expect(register(key, 1).withId("new"), GRANTED, 1);
        assertThat(served.send(reduce(key).withId("a")).replayed()).isFalse();
        expect(reduce(key).withId("b"), SOLD_OUT, 0);
        expect(delete(key).withId("gone"), GRANTED, -1);
        expect(register(key, 7), GRANTED, 7);

        expect(register(key, 1).withId("new"), GRANTED, 1);
        expect(reduce(key).withId("a"), GRANTED, 0);
        expect(reduce(key).withId("b"), SOLD_OUT, 0);
        assertThat(served.send(delete(key).withId("gone")).replayed()).isTrue();
        expect(query(key).withId("a"), GRANTED, 7);
    }

    @Test
    void anIdWithOtherArgumentsIsRefusedButEachKeyHasItsOwnIds() {
        expect(register(key, 9), GRANTED, 9);
        expect(register(key + "2", 3), GRANTED, 3);
        expect(reserve(key, "r", 1, LONG).withId("a"), GRANTED, 8);
        Stream.of(reserve(key, "r", 2, LONG), reserve(key, "s", 1, LONG), reserve(key, "r", 1, BRIEF), reduce(key))
                .forEach(other -> expect(other.withId("a"), INVALID, -1));
        expect(reduce(key + "2").withId("a"), GRANTED, 2);
        expect(query(key), GRANTED, 8);
    }

    @Test
    void idsThatRepeatInOneBatchTakeOnce() {
        expect(register(key, 100), GRANTED, 100);
        assertThat(served.all(1_000, i -> reduce(key).withId("id" + i % 10)))
                .allMatch(TokenResult::granted)
                .filteredOn(result -> !result.replayed())
                .hasSize(10);
        expect(query(key), GRANTED, 90);
    }

    @Test
    void anIdLastsItsWindowAndIsThenForgotten() throws InterruptedException {
        try (Served brief =
                new Served(settings().idWindow(Duration.ofSeconds(1)).deadline(Duration.ofSeconds(1)))) {
            brief.expect(register(key, 1_000_000), GRANTED, 1_000_000);
            Thread.sleep(700);
            long start = System.nanoTime();
            brief.expect(reduce(key).withId("a"), GRANTED, 999_999);
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> !brief.send(reduce(key).withId("a")).replayed());
            assertThat(System.nanoTime() - start).isGreaterThan(MILLISECONDS.toNanos(990));
        }
    }

    @Test
    void theLargestCountsAreExact() {
        expect(register(key, MAX_COUNT), GRANTED, MAX_COUNT);
        expect(reduce(key), GRANTED, MAX_COUNT - 1);
        expect(restock(key, 1), INVALID, MAX_COUNT - 1);
        expect(reserve(key, "r", MAX_COUNT - 2, LONG), GRANTED, 1);
        expect(cancel(key, "r"), GRANTED, MAX_COUNT - 1);
        expect(release(key), GRANTED, MAX_COUNT);
    }

    @Test
    void argumentsOutOfRangeAreInvalid() {
        Stream.of(
                        register(key, -1),
                        register(key, Long.MAX_VALUE),
                        register(key, 1, Duration.ZERO),
                        register(key, 1, Duration.ofSeconds(Long.MAX_VALUE)),
                        register("", 1),
                        register("é".repeat(257), 1),
                        register("\ud800", 1),
                        register(key, 1).withId("x".repeat(129)),
                        reduce(key, 0),
                        release(key, -1),
                        reserve(key, "", 1, LONG))
                .forEach(request -> expect(request, INVALID, -1));
        expect(query(key), UNKNOWN_KEY, -1);
    }

    @Test
    void keysAreOnlyText() {
        List<String> keys = Stream.of(
                        "}", "{", "{}", "a", "A", "a}:ids", "a}:stock", "a\r\nb", "\0", "é😀", "*", "x".repeat(476))
                .map(odd -> odd + key)
                .toList();
        for (int i = 0; i < keys.size(); i++) {
            expect(register(keys.get(i), i + 1).withId("\0 é"), GRANTED, i + 1);
        }
        for (int i = 0; i < keys.size(); i++) {
            expect(reduce(keys.get(i)), GRANTED, i);
        }
    }

    @Test
    void manyThreadsTakeExactlyTheStock() {
        expect(register(key, 3_000), GRANTED, 3_000);
        List<TokenResult> results = IntStream.range(0, 4)
                .mapToObj(thread -> CompletableFuture.supplyAsync(
                        () -> Served.all(thread % 2 == 0 ? served.service : served.client, 1_000, i -> reduce(key)),
                        job -> new Thread(job).start()))
                .toList()
                .stream()
                .flatMap(each -> each.join().stream())
                .toList();
        assertThat(results.stream().filter(TokenResult::granted).map(TokenResult::remaining))
                .hasSize(3_000)
                .doesNotHaveDuplicates();
        assertThat(results).filteredOn(result -> result.outcome() == SOLD_OUT).hasSize(1_000);
    }
}
