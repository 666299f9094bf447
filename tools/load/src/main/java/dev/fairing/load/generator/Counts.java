package dev.fairing.load.generator;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Counts by name. A server chooses the names, so their number and length are bounded. Not thread-safe. */
final class Counts {
    private static final int MAX_NAMES = 64;
    private static final int MAX_LENGTH = 200;

    private final Map<String, long[]> counts = new HashMap<>();

    void add(String name, long count) {
        long[] known = counts.get(name);
        if (known == null) {
            String brief = name.length() > MAX_LENGTH ? name.substring(0, MAX_LENGTH) : name;
            known = counts.computeIfAbsent(counts.size() < MAX_NAMES ? brief : "other", unused -> new long[1]);
        }
        known[0] += count;
    }

    void add(Counts other) {
        other.counts.forEach((name, count) -> add(name, count[0]));
    }

    Map<String, Long> toMap() {
        Map<String, Long> sorted = new TreeMap<>();
        counts.forEach((name, count) -> sorted.put(name, count[0]));
        return sorted;
    }
}
