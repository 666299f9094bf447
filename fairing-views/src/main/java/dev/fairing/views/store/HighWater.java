package dev.fairing.views.store;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;

/**
 * The newest version numbers of recent keys, kept apart from their views so that one which is deleted or evicted still
 * refuses an older record. Only a record that is late can be older, so old entries may go.
 */
final class HighWater {
    private static final long MOST_BYTES = 16 << 20;

    private final Cache<String, Long> numbers = Caffeine.newBuilder()
            .maximumWeight(MOST_BYTES)
            .<String, Long>weigher((key, number) -> 100 + 2 * key.length())
            .build();

    /** Returns false if a newer version has been seen. */
    boolean raise(String key, long number) {
        return numbers.asMap().merge(key, number, Math::max) == number;
    }

    long of(String key) {
        return requireNonNullElse(numbers.getIfPresent(key), 0L);
    }

    void clear() {
        numbers.invalidateAll();
    }
}
