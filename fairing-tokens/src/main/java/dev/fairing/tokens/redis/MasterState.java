package dev.fairing.tokens.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.core.exchange.Causes;
import dev.fairing.shaded.io.lettuce.core.ScriptOutputType;
import dev.fairing.shaded.io.lettuce.core.api.async.RedisAsyncCommands;
import dev.fairing.tokens.calls.Store;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a master says of itself.
 *
 * @param run changes when the process restarts
 * @param epoch changes when the master may have lost data: when it restarts, and when it was promoted from a replica
 * @param attached how many replicas are connected and have all that it had when they came
 * @param responsive how many of those have been heard from in the last seconds
 * @param objection why stocks would not be exact on it, if they would not
 */
record MasterState(
        boolean isMaster,
        String run,
        String epoch,
        int attached,
        int responsive,
        @Nullable String objection) {
    private static final int EPOCH_LENGTH = 16;
    /** A replica reports once a second. */
    private static final int MOST_LAG_SECONDS = 2;

    private static final Pattern REPLICA = Pattern.compile("(?m)^slave\\d+:.*state=online.*,lag=(\\d+)");
    /** The commands of tokens.lua and the sweeper. Redis wants a valid number of arguments for each, and k is a key. */
    private static final String NEEDED = "EVALSHA 0 0,SCAN 0,TIME,HMGET k 0,HSET k 0 0,HGET k 0,HDEL k 0,HEXISTS k 0,"
            + "ZADD k 0 0,ZREM k 0,ZRANGEBYSCORE k 0 0,UNLINK k,RENAME k k,PERSIST k,PEXPIRETIME k";
    /** Lists those that this user may not run, or that this Redis does not have. */
    private static final byte[] FORBIDDEN = """
            local forbidden = {}
            for command in string.gmatch(ARGV[2], '[^,]+') do
              local words = {}
              for word in string.gmatch(command, '%S+') do words[#words + 1] = word == 'k' and ARGV[1] or word end
              local known, allowed = pcall(redis.acl_check_cmd, unpack(words))
              if not (known and allowed) then forbidden[#forbidden + 1] = words[1] end
            end
            return table.concat(forbidden, ', ')
            """.getBytes(UTF_8);

    private static final byte[] ANY_KEY = ScriptCall.keysOf(Store.HEALTH_KEY)[0];

    /** Managed services forbid CONFIG, but show all of this in INFO. */
    static CompletionStage<MasterState> ask(RedisAsyncCommands<byte[], byte[]> redis, boolean mayWait) {
        byte[] needed = (mayWait ? NEEDED + ",WAIT 0 0" : NEEDED).getBytes(UTF_8);
        // A Redis that is still loading its data refuses the first, and may yet change its epoch.
        return redis.<byte[]>eval(FORBIDDEN, ScriptOutputType.VALUE, new byte[0][], ANY_KEY, needed)
                .thenCombine(redis.info(), (forbidden, info) -> of(info, new String(forbidden, UTF_8)))
                .exceptionallyCompose(failure -> {
                    String error = Causes.rootMessage(failure);
                    return error.matches("(?s)(NOPERM|ERR unknown command).*")
                            ? CompletableFuture.completedStage(new MasterState(
                                    true,
                                    "",
                                    "",
                                    0,
                                    0,
                                    "refuses a command that is needed to check it (" + error.strip()
                                            + "). Allow this user EVAL and INFO"))
                            : CompletableFuture.failedStage(failure);
                });
    }

    static MasterState of(String info, String forbidden) {
        Map<String, String> fields = new HashMap<>();
        info.lines()
                .map(line -> line.split(":", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> fields.put(pair[0], pair[1]));
        List<Long> lags = REPLICA.matcher(info)
                .results()
                .map(replica -> Long.valueOf(replica.group(1)))
                .toList();
        String run = fields.getOrDefault("run_id", "");
        String history = fields.getOrDefault("master_replid", run);
        return new MasterState(
                !"slave".equals(fields.get("role")),
                run,
                history.substring(0, Math.min(EPOCH_LENGTH, history.length())),
                lags.size(),
                (int) lags.stream().filter(lag -> lag <= MOST_LAG_SECONDS).count(),
                objectionTo(fields, forbidden));
    }

    private static @Nullable String objectionTo(Map<String, String> fields, String forbidden) {
        String policy = fields.getOrDefault("maxmemory_policy", "unknown");
        if (!forbidden.isEmpty()) {
            return "forbids this user " + forbidden
                    + ", so a change could stop halfway. Allow them on the keys fairing:*";
        } else if (!policy.equals("noeviction")
                && !policy.startsWith("volatile-")
                && !"0".equals(fields.get("maxmemory"))) {
            return "has maxmemory-policy " + policy
                    + ", so it may evict stocks and ids when it is full, and tokens would be sold twice."
                    + " Set noeviction, or a policy that begins with volatile";
        }
        return null;
    }
}
