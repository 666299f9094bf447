package dev.fairing.tokens.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.core.exchange.Causes;
import dev.fairing.shaded.io.lettuce.core.ScriptOutputType;
import dev.fairing.tokens.calls.Store;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Warns of the settings of a Redis that would make the stocks inexact: a policy that evicts keys, and an access list
 * that would stop the script halfway. But for {@link #mayEvict}, only the event loop calls it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class MasterChecks {
    /** Managed services forbid CONFIG, but show the policy in INFO. */
    private static final Pattern POLICY = Pattern.compile("(?m)^maxmemory_policy:([\\w-]+)");

    private static final String SAFE = "noeviction";
    private static final String UNKNOWN = "";
    /** Lists the commands of tokens.lua that this user may not run. Redis wants a valid number of arguments for each. */
    private static final byte[] FORBIDDEN = """
            local forbidden = {}
            for _, command in ipairs({'TIME', 'HMGET k 0', 'HSET k 0 0', 'HGET k 0', 'HDEL k 0', 'HEXISTS k 0',
                'ZADD k 0 0', 'ZREM k 0', 'ZRANGEBYSCORE k 0 0', 'UNLINK k', 'RENAME k k', 'PEXPIRE k 0',
                'PEXPIREAT k 0', 'PEXPIRETIME k'}) do
              local words = {}
              for word in string.gmatch(command, '%S+') do words[#words + 1] = word == 'k' and ARGV[1] or word end
              if not redis.acl_check_cmd(unpack(words)) then forbidden[#forbidden + 1] = words[1] end
            end
            return table.concat(forbidden, ', ')
            """.getBytes(UTF_8);

    private final Function<RedisMasters.Address, RedisNode> nodes;
    private final Map<RedisMasters.Address, String> policies = new ConcurrentHashMap<>();
    private final Set<RedisMasters.Address> asking = ConcurrentHashMap.newKeySet();

    MasterChecks(Function<RedisMasters.Address, RedisNode> nodes) {
        this.nodes = nodes;
    }

    /** Completes when each master has answered or has had its time. It never fails. */
    CompletableFuture<?> atStart(Set<RedisMasters.Address> masters) {
        return CompletableFuture.allOf(masters.stream()
                        .flatMap(master -> Stream.of(checkPolicy(master), checkCommands(master)))
                        .map(CompletionStage::toCompletableFuture)
                        .toArray(CompletableFuture<?>[]::new))
                .orTimeout(RedisAccess.TIMEOUT.toMillis(), MILLISECONDS)
                .handle((done, failure) -> failure == null);
    }

    /** The policy can be changed while Redis runs, and a replica that takes over has its own. */
    void again(Set<RedisMasters.Address> masters) {
        policies.keySet().retainAll(masters);
        masters.stream().filter(master -> !asking.contains(master)).forEach(this::checkPolicy);
    }

    /** 1 if a master may evict keys, 0 if none does, and -1 if that is not known. */
    long mayEvict() {
        Set<String> found = Set.copyOf(policies.values());
        if (!Set.of(SAFE, UNKNOWN).containsAll(found)) {
            return 1;
        }
        return found.equals(Set.of(SAFE)) ? 0 : -1;
    }

    private CompletionStage<?> checkPolicy(RedisMasters.Address master) {
        asking.add(master);
        return nodes.apply(master).ask(redis -> redis.info("memory")).whenComplete((info, failure) -> {
            asking.remove(master);
            if (failure == null) {
                note(
                        master,
                        POLICY.matcher(info)
                                .results()
                                .findFirst()
                                .map(found -> found.group(1))
                                .orElse(UNKNOWN));
            } else if (Causes.rootMessage(failure).matches("(NOPERM|ERR unknown command).*")) {
                note(master, UNKNOWN);
            }
        });
    }

    private void note(RedisMasters.Address master, String policy) {
        if (policy.equals(policies.put(master, policy)) || policy.equals(SAFE)) {
            return;
        }
        if (policy.equals(UNKNOWN)) {
            RedisStore.LOG.warn(
                    "Redis at {} does not show its maxmemory-policy. Allow this user INFO, or see for yourself that it is noeviction",
                    master);
        } else {
            RedisStore.LOG.warn(
                    "Redis at {} has maxmemory-policy {}. When it is full it may evict ids and stocks, and a retry then takes twice. Set noeviction",
                    master,
                    policy);
        }
    }

    private CompletionStage<?> checkCommands(RedisMasters.Address master) {
        byte[] anyKey = ScriptCall.keysOf(Store.HEALTH_KEY)[0];
        return nodes.apply(master)
                .ask(redis -> redis.<byte[]>eval(FORBIDDEN, ScriptOutputType.VALUE, new byte[0][], anyKey))
                .thenAccept(forbidden -> {
                    if (forbidden.length > 0) {
                        RedisStore.LOG.warn(
                                "Redis at {} forbids this user {}. A change that needs one of them would stop halfway. Allow them on the keys fairing:*",
                                master,
                                new String(forbidden, UTF_8));
                    }
                });
    }
}
