package dev.fairing.bench.resources;

import static java.util.Objects.requireNonNull;

/** What the token servers of the benchmark agree on. */
public final class Stock {
    public static final String REDIS_PROPERTY = "bench.redis";
    public static final String CHANGE_LOG = "changes.log";
    /** The least that never oversells. */
    public static final String TAKE_ONE = """
            if tonumber(redis.call('GET', KEYS[1]) or 0) < 1 then return 0 end
            redis.call('DECR', KEYS[1])
            return 1
            """;

    private Stock() {}

    public static String redis() {
        return requireNonNull(System.getProperty(REDIS_PROPERTY), REDIS_PROPERTY);
    }
}
