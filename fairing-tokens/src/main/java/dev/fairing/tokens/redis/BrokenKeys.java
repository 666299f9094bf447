package dev.fairing.tokens.redis;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * The keys for which Redis gave an error that trying again does not mend, such as a stock of a later format. The health
 * check names one of them until all can be read again.
 */
final class BrokenKeys {
    private static final int MAX_KEYS = 100;

    private final NavigableMap<String, String> errors = new ConcurrentSkipListMap<>();

    void add(String key, String error) {
        if (errors.size() < MAX_KEYS) {
            errors.putIfAbsent(key, error);
        }
    }

    Set<String> keys() {
        return errors.keySet();
    }

    RedisNode.Listener mendedIfAnswered(String key) {
        return new RedisNode.Listener() {
            @Override
            public void answered(ScriptCall script, byte[] reply, @Nullable String unconfirmed) {
                errors.remove(key);
            }

            @Override
            public void failed(ScriptCall script, RedisFault fault) {}
        };
    }

    /** Any thread may ask. */
    Optional<String> fault() {
        return Optional.ofNullable(errors.firstEntry())
                .map(first -> "The stock '" + first.getKey().replaceAll("\\p{Cntrl}", "?")
                        + "' cannot be used until it is mended. " + first.getValue());
    }
}
