package dev.fairing.bench.harness;

import dev.fairing.testkit.Redis;
import java.io.IOException;
import java.util.List;

/** One way to take tokens from a Redis of its own. */
interface Taker extends AutoCloseable {
    /** What each stock begins with. */
    long STOCK = 2_000_000_000;

    /** The takes that were granted, and how long they took. */
    record Turn(long granted, double seconds, double medianMicros) {
        double rate() {
            return (double) granted / seconds;
        }
    }

    String title();

    /** The process that stands between the caller and Redis, which is this one if there is no server. */
    long pid();

    /** Its own Redis, or the nodes of its cluster. */
    List<Redis> stores();

    /** How many tokens have left its stocks, as Redis tells it. */
    long taken();

    /** What has left a stock that is a plain number in Redis. */
    static long takenFrom(Redis redis, String key) {
        return STOCK - Long.parseLong(redis.call("GET " + key).lines().toList().get(1));
    }

    /** Flat out, with so many requests in flight. */
    Turn take(int inFlight, int seconds) throws InterruptedException;

    @Override
    void close() throws IOException;
}
