package dev.fairing.tokens.redis;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The latest state in which this server has seen each stock. Every script call carries it, and the script halts a stock
 * that has fallen behind it. Only the event loop touches this.
 */
final class Sightings {
    static final int MAX_KEYS = 100_000;

    /** {@link ScriptReply} describes serials, and {@link MasterState} epochs. */
    record Sighting(long serial, String writtenIn, String lastSeenIn) {
        static final Sighting NONE = new Sighting(0, "", "");
    }

    /** The one that was used longest ago comes first, and goes first. */
    private final Map<String, Sighting> byKey = new LinkedHashMap<>();

    Sighting of(String key) {
        return byKey.getOrDefault(key, Sighting.NONE);
    }

    Set<String> keys() {
        return byKey.keySet();
    }

    /**
     * @param lasting whether the state has been confirmed as far as the settings ask. Any other may be lost in an orderly
     *     failover, and no caller was told that it holds
     */
    void note(String key, ScriptReply reply, boolean lasting) {
        if (reply.halted()) {
            return;
        }
        Sighting before = byKey.remove(key);
        if (reply.serial() == 0) {
            return;
        }
        if (lasting && (before == null || reply.serial() >= before.serial)) {
            byKey.put(key, new Sighting(reply.serial(), reply.writtenIn(), reply.epoch()));
        } else if (before != null) {
            byKey.put(key, new Sighting(before.serial, before.writtenIn, reply.epoch()));
        }
        if (byKey.size() > MAX_KEYS) {
            byKey.remove(byKey.keySet().iterator().next());
        }
    }
}
