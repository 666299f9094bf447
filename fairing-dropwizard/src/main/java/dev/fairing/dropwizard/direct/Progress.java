package dev.fairing.dropwizard.direct;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Finds the moment at which the application has finished with a direct request: its first task has returned, and its reply
 * is complete. Those come in either order and on any thread, and exactly one call returns true.
 */
final class Progress {
    private static final int RETURNED = 1;
    private static final int COMPLETE = 2;
    private static final int BOTH = RETURNED | COMPLETE;
    private static final int CLAIMED = 4;

    private final AtomicInteger state = new AtomicInteger();

    boolean returned() {
        return finishesWith(RETURNED);
    }

    boolean complete() {
        return finishesWith(COMPLETE);
    }

    /** The application's side and a transport that has stopped waiting for it may both want to log. The first one may. */
    boolean claimLog() {
        return (add(CLAIMED) & CLAIMED) == 0;
    }

    private boolean finishesWith(int event) {
        return (add(event) & BOTH) == (BOTH ^ event);
    }

    private int add(int event) {
        return state.getAndAccumulate(event, (now, more) -> now | more);
    }
}
