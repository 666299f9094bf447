package dev.fairing.views.store;

import dev.fairing.views.document.ViewFailure;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The versions that the durable copy refuses while it takes others, such as one above its size limit. Each stays here
 * until it or a newer one is stored, so that the older version in the durable copy is never served in its place.
 */
final class RefusedViews {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.LOGGER);
    private static final int MOST_NAMED = 3;

    /** The version itself is null if there was no room to keep it. */
    private record Refusal(long number, @Nullable Version kept, String why) {}

    private final int mostKeys;
    private final long mostBytes;
    private final NavigableMap<String, Refusal> refusals = new TreeMap<>();
    private long bytes;
    private String lastRetried = "";

    RefusedViews(int mostKeys, long mostBytes) {
        this.mostKeys = mostKeys;
        this.mostBytes = mostBytes;
    }

    /** Throws the failure if there is no room for one more key. */
    synchronized void add(String key, Version version, ViewFailure failure) {
        Refusal earlier = refusals.get(key);
        if (earlier != null && earlier.number > version.number()) {
            return;
        } else if (earlier == null && refusals.size() >= mostKeys) {
            throw new ViewFailure(502, "Cassandra has refused " + mostKeys + " views, so no more are written", failure);
        } else if (earlier == null && refusals.size() < MOST_NAMED) {
            LOG.warn("The view {} is not stored, and is tried again from time to time. {}", key, failure.getMessage());
        }
        remove(key);
        boolean fits = bytes + version.weight(key) <= mostBytes;
        bytes += fits ? version.weight(key) : 0;
        refusals.put(key, new Refusal(version.number(), fits ? version : null, String.valueOf(failure.getMessage())));
    }

    synchronized void stored(String key, Version version) {
        if (numberOf(key) <= version.number()) {
            remove(key);
        }
    }

    private void remove(String key) {
        Refusal removed = refusals.remove(key);
        bytes -= removed == null || removed.kept == null ? 0 : removed.kept.weight(key);
    }

    synchronized @Nullable Version get(String key) {
        Refusal refusal = refusals.get(key);
        return refusal == null ? null : refusal.kept;
    }

    /** 0 if the key's newest version was not refused. */
    synchronized long numberOf(String key) {
        Refusal refusal = refusals.get(key);
        return refusal == null ? 0 : refusal.number;
    }

    /** Up to so many of the kept versions. Each call goes on where the last one stopped. */
    synchronized Map<String, Version> nextToRetry(int most) {
        Map<String, Version> next = new HashMap<>();
        for (Map.Entry<String, Refusal> each :
                refusals.tailMap(lastRetried, false).entrySet()) {
            Version kept = each.getValue().kept;
            if (kept != null) {
                next.put(each.getKey(), kept);
            }
            if (next.size() == most) {
                lastRetried = each.getKey();
                return next;
            }
        }
        lastRetried = "";
        return next;
    }

    synchronized int size() {
        return refusals.size();
    }

    synchronized void clear() {
        refusals.clear();
        bytes = 0;
    }

    synchronized Optional<String> fault() {
        String named = refusals.keySet().stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
        String more = refusals.size() > MOST_NAMED ? " and " + (refusals.size() - MOST_NAMED) + " more" : "";
        return Optional.ofNullable(refusals.firstEntry())
                .map(first -> "Views that are not stored: " + named + more + ". " + first.getValue().why);
    }
}
