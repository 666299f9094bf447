package dev.fairing.netty;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A request's wait for its first thread. Either its task begins or the transport cancels it, never both. Until then its
 * head counts towards the memory that waiting requests may hold. Any thread may call it.
 */
final class Turn {
    /** Roughly what the objects of a request take on any lane, and those of each header. */
    private static final int REQUEST_BYTES = 2048;

    private static final int HEADER_BYTES = 160;

    private enum State {
        AWAITED,
        BEGUN,
        CANCELLED
    }

    private final QueueMemory memory;
    private final AtomicReference<State> state = new AtomicReference<>(State.AWAITED);
    private final AtomicInteger counted;

    Turn(QueueMemory memory, RequestHead head, int headBytes) {
        int bytes = REQUEST_BYTES + 2 * headBytes + HEADER_BYTES * head.headers.size();
        this.memory = memory;
        this.counted = new AtomicInteger(bytes);
        memory.add(bytes);
    }

    /** Returns false if the request has been cancelled, and must not run. */
    boolean begin() {
        stopCounting();
        return state.compareAndExchange(State.AWAITED, State.BEGUN) != State.CANCELLED;
    }

    /** Does nothing if the task has begun. */
    void cancel() {
        state.compareAndSet(State.AWAITED, State.CANCELLED);
    }

    boolean hasBegun() {
        return state.get() == State.BEGUN;
    }

    void stopCounting() {
        if (counted.get() != 0) {
            memory.release(counted.getAndSet(0));
        }
    }
}
