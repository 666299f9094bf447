package dev.fairing.tokens.redis;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * After a restart or a failover, visits each stock that this server has seen. One that has lost changes is then halted
 * at once for all servers, and not only when this server gets its next request for it. Only the event loop touches this.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Audit {
    private static final int BATCH = 256;

    private final RedisStore store;
    private final Sightings sightings;
    private final Deque<String> unchecked = new ArrayDeque<>();
    private Set<String> epochs = Set.of();
    private int underWay;
    private boolean progressing;

    Audit(RedisStore store, Sightings sightings) {
        this.store = store;
        this.sightings = sightings;
    }

    /** Begins again if a master has a new epoch, and otherwise retries the visits that have failed. */
    void proceed() {
        Set<String> now = store.connections.all().stream()
                .flatMap(node -> node.epoch().stream())
                .collect(Collectors.toSet());
        if (!epochs.containsAll(now)) {
            unchecked.clear();
            unchecked.addAll(sightings.keys());
        }
        epochs = now;
        if (underWay == 0) {
            nextBatch();
        }
    }

    private void nextBatch() {
        progressing = false;
        while (underWay < BATCH && !unchecked.isEmpty()) {
            String key = unchecked.remove();
            if (!epochs.contains(sightings.of(key).lastSeenIn())) {
                underWay++;
                store.visit(key).thenAccept(reply -> visited(key, reply.isPresent()));
            }
        }
    }

    private void visited(String key, boolean answered) {
        progressing |= answered;
        if (!answered) {
            unchecked.add(key);
        }
        if (--underWay == 0 && progressing) {
            nextBatch();
        }
    }
}
