package dev.fairing.views.document;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.concurrent.Semaphore;

/** The projections that requests ask for. They are kept by content, so an update cannot leave a stale one. */
public final class Projections {
    private static final long MOST_BYTES = 64 << 20;

    private record Key(String tag, Fields fields) {}

    private final Cache<Key, Packed> cache = Caffeine.newBuilder()
            .maximumWeight(MOST_BYTES)
            .<Key, Packed>weigher((key, packed) ->
                    (int) packed.weight + 4 * key.fields.toString().length())
            .executor(Runnable::run)
            .build();
    /** Each holds a copy of its view, and a core. */
    private final Semaphore making = new Semaphore(Runtime.getRuntime().availableProcessors());

    private final Semaphore admitted = new Semaphore(256);

    public Packed of(Packed whole, Fields fields) {
        return requireNonNull(cache.get(new Key(whole.tag, fields), key -> make(whole, fields)));
    }

    private Packed make(Packed whole, Fields fields) {
        if (!admitted.tryAcquire()) {
            throw new ViewFailure(503, "Too many projections are being made");
        }
        making.acquireUninterruptibly();
        try {
            return new Packed(fields.project(whole.json()));
        } finally {
            making.release();
            admitted.release();
        }
    }
}
