package dev.fairing.views.kafka;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Finds the views that were deleted in one partition and still have a record in another, as when a producer that is not
 * Fairing's deletes a key after the topic has grown. Kafka drops the tombstone in time and keeps that record for ever, so
 * a later server would serve it. Only the reader's thread touches this.
 */
final class StrandedRecords {
    /** More than fit in the default memory for views. Further keys are not watched. */
    private static final int MAX_KEYS = 1_000_000;

    /** What the topic holds for one key. */
    private static final class Records {
        /** The partitions whose last record of the key is a view. */
        final BitSet withView = new BitSet(1);

        long newest = -1;
        boolean deleted;
    }

    interface Repair {
        void copyTombstone(String key, long version, IntStream partitions);
    }

    private final Map<String, Records> byKey = new HashMap<>();
    private final Set<String> deleted = new LinkedHashSet<>();

    void note(String key, int partition, long version, boolean deletion) {
        Records known = byKey.size() < MAX_KEYS ? byKey.computeIfAbsent(key, unused -> new Records()) : byKey.get(key);
        if (known == null) {
            return;
        }
        known.withView.set(partition, !deletion);
        if (version >= known.newest) {
            known.newest = version;
            known.deleted = deletion;
        }
        if (known.deleted) {
            deleted.add(key);
        } else {
            deleted.remove(key);
        }
    }

    /**
     * Repairs each deleted key, and forgets it. Call it only at the end of every partition, where no newer view is yet to
     * be read. If a repair throws, its key and the later ones stay for the next call.
     */
    void repair(Repair writer) {
        for (Iterator<String> keys = deleted.iterator(); keys.hasNext(); keys.remove()) {
            String key = keys.next();
            Records known = requireNonNull(byKey.get(key));
            if (!known.withView.isEmpty()) {
                writer.copyTombstone(key, known.newest, known.withView.stream());
            }
            byKey.remove(key);
        }
    }

    void clear() {
        byKey.clear();
        deleted.clear();
    }
}
