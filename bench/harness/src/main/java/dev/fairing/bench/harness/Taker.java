package dev.fairing.bench.harness;

import java.io.IOException;

/** One way to take tokens from a key of its own. */
interface Taker extends AutoCloseable {
    /** The takes that were granted, and how long they took. */
    record Turn(long granted, double seconds, double medianMicros) {
        double rate() {
            return (double) granted / seconds;
        }
    }

    String title();

    /** The process that stands between the caller and Redis, which is this one if there is no server. */
    long pid();

    /** The command by which Redis tells what remains. */
    String count();

    /** Flat out, with so many requests in flight. */
    Turn take(int inFlight, int seconds) throws InterruptedException;

    @Override
    void close() throws IOException;
}
