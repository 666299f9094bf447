package dev.fairing.dropwizard.direct;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * How far one direct request has come. The application's threads and the event loop each report their part, in any
 * order, and exactly one of them is told to do what comes next.
 *
 * <p>A request is <em>handled</em> once its first task has returned and its reply is complete, and <em>over</em> once
 * the transport has finished with it too. One that the transport ends before the application has replied, in an overload
 * or a stop, is <em>cut off</em>: it is over at once, whatever the application does later.
 */
final class Progress {
    /** What the caller has to do. */
    enum Next {
        NOTHING,
        /** Tidy up and write the logs that need a worker. The transport's report ends the request. */
        HANDLED,
        HANDLED_AND_OVER,
        /** Only tidy up. */
        HANDLED_AFTER_CUT,
        OVER,
        CUT_OFF
    }

    private static final int REPLYING = 1;
    private static final int RETURNED = 2;
    private static final int COMPLETE = 4;
    private static final int REPORTED = 8;
    private static final int CUT = 16;
    private static final int HANDLED = RETURNED | COMPLETE;

    private final AtomicInteger state = new AtomicInteger();

    /** The application is about to give the transport the end of its reply. */
    void replying() {
        add(REPLYING);
    }

    /** The request's first task has returned. */
    Next returned() {
        return handledBy(RETURNED);
    }

    /** The application has no more to do with the reply. */
    Next complete() {
        return handledBy(REPLYING | COMPLETE);
    }

    /** The transport has written the last byte, or never will. It says so once. */
    Next reported() {
        int before = state.getAndUpdate(now -> now | ((now & REPLYING) == 0 ? CUT : REPORTED));
        if ((before & REPLYING) == 0) {
            return Next.CUT_OFF;
        }
        return (before & HANDLED) == HANDLED ? Next.OVER : Next.NOTHING;
    }

    private Next handledBy(int events) {
        int before = add(events);
        if ((before & HANDLED) == HANDLED || ((before | events) & HANDLED) != HANDLED) {
            return Next.NOTHING;
        }
        if ((before & CUT) != 0) {
            return Next.HANDLED_AFTER_CUT;
        }
        return (before & REPORTED) != 0 ? Next.HANDLED_AND_OVER : Next.HANDLED;
    }

    private int add(int events) {
        return state.getAndAccumulate(events, (now, more) -> now | more);
    }
}
