package dev.fairing.views.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.views.document.Precondition;
import dev.fairing.views.document.View;
import dev.fairing.views.document.ViewFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The races of the cache, against a copy whose timing a test chooses. BrokersTest has the real one. */
class CachedStoreTest {
    private final Map<String, Version> stored = new ConcurrentHashMap<>();
    private final AtomicInteger reads = new AtomicInteger();
    private volatile long largest = Long.MAX_VALUE;
    private volatile Map<Integer, Position> saved = Map.of();
    private volatile Runnable duringRead = () -> {};

    private final DurableCopy copy = new DurableCopy() {
        @Override
        public Version read(String key, Version known) {
            Version found = known.orNewer(stored.get(key));
            reads.incrementAndGet();
            duringRead.run();
            return found;
        }

        @Override
        public long numberOf(String key) {
            return stored.getOrDefault(key, Version.NONE).number();
        }

        @Override
        public Map<String, ViewFailure> write(Map<String, Version> versions) {
            Map<String, ViewFailure> refusals = new HashMap<>();
            versions.forEach((key, version) -> {
                if (numberIn(version.view()) > largest) {
                    refusals.put(key, new ViewFailure(422, "Too large"));
                } else {
                    stored.merge(key, version, Version::orNewer);
                }
            });
            return refusals;
        }

        @Override
        public Version writeIf(String key, View view, Precondition precondition) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Map<Integer, Position> checkpoint(String topicId) {
            return Map.of();
        }

        @Override
        public void checkpoint(String topicId, Map<Integer, Position> positions) {
            saved = positions;
        }

        @Override
        public boolean hasConnected() {
            return true;
        }

        @Override
        public Optional<String> fault() {
            return Optional.empty();
        }

        @Override
        public void close() {}
    };

    private static View view(long number) {
        return View.of(Long.toString(number).getBytes(UTF_8), Map.of());
    }

    private static long numberIn(View view) {
        return view == null ? 0 : Long.parseLong(new String(view.whole().json(), UTF_8));
    }

    @Test
    void concurrentMissesMakeOneReadAndADeletionThatOvertakesItWins() throws Exception {
        stored.put("k", new Version(1, view(1)));
        Semaphore slow = new Semaphore(0);
        duringRead = slow::acquireUninterruptibly;
        try (CachedStore store = new CachedStore(copy, 1, Duration.ofHours(1), false)) {
            Queue<Long> seen = new java.util.concurrent.ConcurrentLinkedQueue<>();
            List<Thread> clients = Stream.generate(() -> new Thread(() -> seen.add(numberIn(store.get("k")))))
                    .limit(20)
                    .toList();
            clients.forEach(Thread::start);
            await().until(() -> reads.get() > 0
                    && clients.stream().allMatch(client -> client.getState() == Thread.State.TIMED_WAITING));
            store.write("k", null, Precondition.NONE);
            slow.release();
            for (Thread client : clients) {
                client.join();
            }
            assertThat(reads).hasValue(1);
            assertThat(seen).hasSize(20).containsOnly(0L);
        }
    }

    @Test
    void aWriteWinsEvenIfTheLastWritersClockWasAhead() {
        stored.put("k", new Version(Long.MAX_VALUE / 2, view(1)));
        try (CachedStore store = new CachedStore(copy, 1 << 20, Duration.ofHours(1), false)) {
            store.write("k", view(2), Precondition.NONE);
            assertThat(numberIn(stored.get("k").view())).isEqualTo(2);
        }
    }

    @Test
    void aRefusedViewHoldsOnlyTheCheckpointBackAndIsStoredOnceTheLimitIsRaised() throws InterruptedException {
        largest = 10;
        try (CachedStore store = new CachedStore(copy, 1, Duration.ofHours(1), false)) {
            store.follow("k", new Version(1, view(1)));
            await().until(() -> stored.containsKey("k"));
            store.follow("k", new Version(2, view(99)));
            store.reached("topic", Map.of(0, new Position(2, 2)));
            store.follow("j", new Version(3, view(3)));
            await().until(() -> stored.containsKey("j") && store.fault().isPresent());
            assertThat(numberIn(store.get("k"))).isEqualTo(99);
            assertThat(saved).isEmpty();

            largest = 100;
            await().atMost(Duration.ofSeconds(30)).until(() -> !saved.isEmpty());
            assertThat(numberIn(stored.get("k").view())).isEqualTo(99);
            assertThat(store.fault()).isEmpty();
        }
    }

    @Test
    void refusedViewsPastTheirMemoryKeepOnlyTheirNumberAndPastTheirCountAreAnOutage() {
        RefusedViews refused = new RefusedViews(2, new Version(1, view(1)).weight("a"));
        ViewFailure why = new ViewFailure(422, "Too large");
        refused.add("a", new Version(5, view(1)), why);
        refused.add("b", new Version(6, view(1)), why);
        assertThat(refused.nextToRetry(9)).containsOnlyKeys("a");
        assertThat(refused.numberOf("b")).isEqualTo(6);
        assertThatThrownBy(() -> refused.add("c", new Version(7, null), why)).hasMessageContaining("refused 2 views");
        refused.stored("a", new Version(4, null));
        refused.stored("b", new Version(8, null));
        assertThat(refused.fault()).contains("Views that are not stored: a. Too large");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1_500, 1 << 20})
    void underEvictionNoReaderSeesAVersionOlderThanOneThatWasTakenIn(long memory) throws Exception {
        duringRead = Thread::yield;
        java.util.concurrent.atomic.AtomicLongArray taken = new java.util.concurrent.atomic.AtomicLongArray(5);
        AtomicBoolean done = new AtomicBoolean();
        try (CachedStore store = new CachedStore(copy, memory, Duration.ofMillis(memory > 2_000 ? 0 : 1_000), false)) {
            List<CompletableFuture<Void>> readers = Stream.generate(() -> CompletableFuture.runAsync(
                            () -> {
                                for (int key = 0; !done.get(); key = (key + 1) % taken.length()) {
                                    long least = taken.get(key);
                                    assertThat(numberIn(store.get("k" + key))).isGreaterThanOrEqualTo(least);
                                }
                            },
                            task -> new Thread(task).start()))
                    .limit(4)
                    .toList();
            for (long number = 10; number < 5_000; number++) {
                int key = (int) (number % taken.length());
                store.follow("k" + key, new Version(number, view(number)));
                taken.set(key, number);
                store.follow("k" + key, new Version(number - 5, view(number - 5)));
            }
            done.set(true);
            readers.forEach(CompletableFuture::join);
        }
    }
}
