package dev.fairing.views.store;

import dev.fairing.views.document.Precondition;
import dev.fairing.views.document.View;
import dev.fairing.views.document.ViewFailure;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The only copy of its views, and so one that evicts nothing. Reads take no lock. */
public final class MemoryStore implements Store {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.LOGGER);
    private static final int MAX_LEFT_OUT = 10_000;

    private final long maxBytes;
    private final Map<String, Version> views = new ConcurrentHashMap<>();
    private final HighWater newest = new HighWater();
    /** The keys whose record found no room. They are unavailable, which is not the same as absent. */
    private final Set<String> leftOut = ConcurrentHashMap.newKeySet();

    private volatile boolean lostTrack;
    private volatile long bytes;

    public MemoryStore(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    @Override
    public @Nullable View get(String key) {
        Version held = views.get(key);
        return held != null ? held.view() : missing(key);
    }

    @Override
    public @Nullable View held(String key) {
        return views.getOrDefault(key, Version.NONE).view();
    }

    /** Under the lock, as the key may be on its way between the two sets. */
    private synchronized @Nullable View missing(String key) {
        Version held = views.get(key);
        if (held == null && (lostTrack || leftOut.contains(key))) {
            throw new ViewFailure(503, "This server has no room for all the views of its topic");
        }
        return held == null ? null : held.view();
    }

    @Override
    public synchronized void write(String key, @Nullable View view, Precondition precondition) {
        precondition.require(held(key));
        if (view != null) {
            requireRoom(key, view);
        }
        set(key, new Version(0, view));
    }

    @Override
    public synchronized void requireRoom(String key, View view) {
        if (bytesWith(key, new Version(0, view)) > maxBytes) {
            throw new ViewFailure(
                    507,
                    "The store is full: it holds " + bytes + " of " + maxBytes + " bytes, and this view takes "
                            + view.weight() + ". Delete views, or allow more memory");
        }
    }

    @Override
    public synchronized void follow(String key, Version version) {
        if (!newest.raise(key, version.number())
                || version.orNewer(views.get(key)).number() > version.number()) {
            return;
        }
        if (bytesWith(key, version) <= maxBytes) {
            leftOut.remove(key);
            set(key, version);
            return;
        }
        if (!lostTrack) {
            LOG.error(
                    "There is no room for the view {} in {} bytes, so it is unavailable. Allow more memory, or add Cassandra",
                    key,
                    maxBytes);
        }
        lostTrack |= leftOut.size() >= MAX_LEFT_OUT;
        if (!lostTrack) {
            leftOut.add(key);
        }
        set(key, Version.NONE);
    }

    /** A server that starts now has only what the new topic holds, and this one must agree with it. */
    @Override
    public synchronized Map<Integer, Position> begin(String topicId) {
        views.clear();
        newest.clear();
        leftOut.clear();
        lostTrack = false;
        bytes = 0;
        return Map.of();
    }

    private long bytesWith(String key, Version version) {
        Version held = views.get(key);
        return bytes - (held == null ? 0 : held.weight(key)) + (version.view() == null ? 0 : version.weight(key));
    }

    private void set(String key, Version version) {
        bytes = bytesWith(key, version);
        views.compute(key, (unused, held) -> version.view() == null ? null : version);
    }

    @Override
    public Optional<String> fault() {
        return leftOut.isEmpty() && !lostTrack
                ? Optional.empty()
                : Optional.of("Some views of the topic do not fit in " + maxBytes + " bytes");
    }

    @Override
    public Map<String, LongSupplier> meters() {
        return Map.of("held", views::size, "bytes", () -> bytes, "left.out", leftOut::size);
    }
}
