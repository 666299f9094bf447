package dev.fairing.tokens.redis;

import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The stocks that somebody must mend: those that are halted, and those for which Redis gives an error that trying again
 * does not end, as for a later format. The health check names one of them until all can be used again.
 */
final class BrokenKeys {
    private static final int MAX_KEYS = 100;

    private final NavigableMap<String, String> errors = new ConcurrentSkipListMap<>();

    /** Returns whether that is news. */
    boolean add(String key, String error) {
        return errors.size() < MAX_KEYS && errors.putIfAbsent(key, error) == null;
    }

    Set<String> keys() {
        return errors.keySet();
    }

    void mended(String key) {
        errors.remove(key);
    }

    /** Any thread may ask. */
    Optional<String> fault() {
        return Optional.ofNullable(errors.firstEntry()).map(first -> describe(first.getKey(), first.getValue()));
    }

    static String describe(String key, String error) {
        return "The stock '" + key.replaceAll("\\p{Cntrl}", "?") + "' cannot be used until it is mended. " + error;
    }
}
