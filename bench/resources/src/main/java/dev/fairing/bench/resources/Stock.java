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

    /** The least that also gives a retry its first result. The second key is the id's, and is kept for half an hour. */
    public static final String TAKE_ONE_ONCE = """
            local first = redis.call('GET', KEYS[2])
            if first then return tonumber(first) end
            local taken = 0
            if tonumber(redis.call('GET', KEYS[1]) or 0) >= 1 then
              redis.call('DECR', KEYS[1])
              taken = 1
            end
            redis.call('SET', KEYS[2], taken == 1 and '1' or '0', 'EX', '1800')
            return taken
            """;

    private Stock() {}

    public static String redis() {
        return requireNonNull(System.getProperty(REDIS_PROPERTY), REDIS_PROPERTY);
    }
}
