package dev.fairing.load.generator;

/**
 * When one driver's requests are due. It is arithmetic, so a backlog of any length costs no memory. Request 0 is the
 * first of the measured window, and those of the warm-up are negative.
 *
 * @param lane which of the {@code lanes} drivers this is; they take requests in turn
 */
record Schedule(long startNanos, double rate, int lane, int lanes) {
    long dueAt(long request) {
        return startNanos + Math.round((double) (request * lanes + lane) * 1e9 / rate);
    }

    /** The first request that is due at or after a time. */
    long firstFrom(long nanos) {
        long request = (long) Math.ceil(((double) (nanos - startNanos) * rate / 1e9 - lane) / lanes);
        while (dueAt(request) - nanos < 0) {
            request++;
        }
        while (dueAt(request - 1) - nanos >= 0) {
            request--;
        }
        return request;
    }

    /** Hears of requests that have all waited about as long. */
    interface Waits {
        void accept(long nanos, long count);
    }

    /** Tells how long the measured requests of a range have been due, in at most a thousand steps. */
    void waited(long from, long to, long now, Waits waits) {
        long first = Math.max(0, from);
        long step = Math.max(1, (to - first + 999) / 1000);
        for (long request = first; request < to; request += step) {
            waits.accept(now - dueAt(request), Math.min(step, to - request));
        }
    }
}
