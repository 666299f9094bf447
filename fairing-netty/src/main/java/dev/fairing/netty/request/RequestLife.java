package dev.fairing.netty.request;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Decides when a request is over. Three things keep it alive: its reply until that is out, its first task until that has
 * returned, and the handler's hold until that is released. They end in any order and on any thread, and exactly one
 * caller is told that it has ended the last.
 */
final class RequestLife {
    private static final int REPLY = 1;
    private static final int TASK = 2;
    private static final int HOLD = 4;
    private static final int ALIVE = REPLY | TASK | HOLD;

    private static final int BEGUN = 8;
    private static final int CUT_OFF = 16;

    private final AtomicInteger state = new AtomicInteger(REPLY);

    /** The first task has been asked for, and may have to wait for its thread or for the body. */
    void expectTask() {
        keepAliveBy(TASK);
    }

    void hold() {
        keepAliveBy(HOLD);
    }

    /** A request that is over stays over. */
    private void keepAliveBy(int part) {
        state.accumulateAndGet(part, (now, added) -> (now & ALIVE) == 0 ? now : now | added);
    }

    /** Returns false if the request has been cut off, so that its first task must not run. */
    boolean begin() {
        return (state.updateAndGet(now -> (now & CUT_OFF) == 0 ? now | BEGUN : now) & BEGUN) != 0;
    }

    /** The last byte of the reply has been written, or never will be. Returns whether that ends the request. */
    boolean replyOut() {
        return end(REPLY);
    }

    /** Returns whether that ends the request. */
    boolean taskReturned() {
        return end(TASK);
    }

    /** Returns whether that ends the request. */
    boolean release() {
        return end(HOLD);
    }

    /** Stops waiting for the handler, whatever it is doing. Returns whether that ends the request. */
    boolean cutOff() {
        state.updateAndGet(now -> (now & ALIVE) == 0 ? now : now | CUT_OFF);
        return end(TASK | HOLD);
    }

    private boolean end(int parts) {
        int before = state.getAndAccumulate(parts, (now, ended) -> now & ~ended);
        return (before & ALIVE) != 0 && (before & ALIVE & ~parts) == 0;
    }

    boolean hasBegun() {
        return (state.get() & BEGUN) != 0;
    }

    boolean wasCutOff() {
        return (state.get() & CUT_OFF) != 0;
    }
}
