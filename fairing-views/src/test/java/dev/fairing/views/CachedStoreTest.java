package dev.fairing.views;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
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
        public void write(Map<String, Version> versions) {
            versions.forEach((key, version) -> stored.merge(key, version, Version::orNewer));
        }

        @Override
        public Map<Integer, Position> checkpoint(String topicId) {
            return Map.of();
        }

        @Override
        public void checkpoint(String topicId, Map<Integer, Position> positions) {}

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
        try (CachedStore store = new CachedStore(copy, 1, Duration.ofHours(1))) {
            Queue<Long> seen = new java.util.concurrent.ConcurrentLinkedQueue<>();
            List<Thread> clients = Stream.generate(() -> new Thread(() -> seen.add(numberIn(store.get("k")))))
                    .limit(20)
                    .toList();
            clients.forEach(Thread::start);
            await().until(() -> reads.get() > 0
                    && clients.stream().allMatch(client -> client.getState() == Thread.State.TIMED_WAITING));
            store.write("k", null);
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
        try (CachedStore store = new CachedStore(copy, 1 << 20, Duration.ofHours(1))) {
            store.write("k", view(2));
            assertThat(numberIn(stored.get("k").view())).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1_500, 1 << 20})
    void underEvictionNoReaderSeesAVersionOlderThanOneThatWasTakenIn(long memory) throws Exception {
        duringRead = Thread::yield;
        java.util.concurrent.atomic.AtomicLongArray taken = new java.util.concurrent.atomic.AtomicLongArray(5);
        AtomicBoolean done = new AtomicBoolean();
        try (CachedStore store = new CachedStore(copy, memory, Duration.ofMillis(memory > 2_000 ? 0 : 1_000))) {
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
