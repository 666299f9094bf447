package dev.fairing.cache.routes;

import dev.fairing.content.coding.Coding;
import dev.fairing.content.stored.Representations.Variant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One route's part of the {@link Store}, so that dropping it needs no search of the whole. Any thread may use it. */
final class RouteReplies {
    private final Store store;
    private volatile Set<StoredReply> held = ConcurrentHashMap.newKeySet();

    RouteReplies(Store store) {
        this.store = store;
    }

    @Nullable
    StoredReply get(Key key) {
        return store.get(key);
    }

    void add(StoredReply reply) {
        held.add(reply);
        store.put(reply);
    }

    /** Gives a reply in a coding, or plain for null, and counts the memory that this takes. */
    Variant variantOf(StoredReply reply, @Nullable Coding coding) {
        boolean grows = !reply.has(coding);
        Variant variant = reply.in(coding);
        if (grows) {
            store.weighAgain(reply);
        }
        return variant;
    }

    /** The store has removed a reply. */
    void forget(StoredReply reply) {
        held.remove(reply);
    }

    /** The set is replaced, as it never shrinks, and would take as long to go through when it is almost empty. */
    synchronized void clear() {
        Set<StoredReply> old = held;
        if (!old.isEmpty()) {
            held = ConcurrentHashMap.newKeySet();
            old.forEach(store::remove);
        }
    }

    long bytes() {
        store.removeExpired();
        return held.stream().mapToLong(StoredReply::weight).sum();
    }
}
