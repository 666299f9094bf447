package dev.fairing.core.memory;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** A few idle objects, for any thread. The one that was used last is given out first, since the CPU's caches still hold it. */
public final class Spares<T> {
    private final int limit;
    private final Deque<T> idle;

    public Spares(int limit) {
        this.limit = limit;
        this.idle = new ArrayDeque<>(limit);
    }

    public synchronized @Nullable T take() {
        return idle.pollFirst();
    }

    /** Returns false, with nothing done, if there are enough already. */
    public synchronized boolean keep(T spare) {
        return idle.size() < limit && idle.offerFirst(spare);
    }
}
