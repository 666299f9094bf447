package dev.fairing.tokens.redis;

import dev.fairing.shaded.io.lettuce.core.RedisURI;
import dev.fairing.shaded.io.lettuce.core.codec.StringCodec;
import dev.fairing.shaded.io.lettuce.core.output.StatusOutput;
import dev.fairing.shaded.io.lettuce.core.protocol.CommandArgs;
import dev.fairing.shaded.io.lettuce.core.protocol.CommandType;
import dev.fairing.shaded.io.lettuce.core.sentinel.api.async.RedisSentinelAsyncCommands;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;

/** Asks the Sentinels in turn until one names the master. It begins with the one that did so last time. */
final class Sentinels {
    /**
     * A Sentinel that is cut off together with the master sees the replica fall silent at about the same time as the
     * other Sentinels. After this long it knows which of the two has happened.
     */
    private static final long SETTLED_MILLIS = 2_000;

    /** @param eligible how many replicas could be promoted, if the Sentinel tells */
    record View(RedisMasters.Address master, OptionalInt eligible) {}

    private final RedisAccess access;
    private final String name;
    private final List<RedisURI> all;
    private final AtomicInteger first = new AtomicInteger();

    Sentinels(RedisAccess access, RedisURI seed) {
        this.access = access;
        this.name = seed.getSentinelMasterId();
        this.all = seed.getSentinels();
    }

    CompletionStage<View> view() {
        return ask(first.get(), new ArrayList<>());
    }

    void beginWithNext() {
        first.updateAndGet(index -> (index + 1) % all.size());
    }

    private CompletionStage<View> ask(int index, List<String> failures) {
        return access.askSentinel(all.get(index), this::viewOf)
                .thenApply(view -> {
                    first.set(index);
                    return view;
                })
                .exceptionallyCompose(failure -> {
                    failures.add(RedisMasters.Address.of(all.get(index)) + ": " + access.explain(failure));
                    return failures.size() < all.size()
                            ? ask((index + 1) % all.size(), failures)
                            : CompletableFuture.failedStage(new IllegalStateException(
                                    "No Sentinel names the master. " + String.join("; ", failures)));
                });
    }

    private CompletionStage<View> viewOf(RedisSentinelAsyncCommands<String, String> sentinel) {
        return sentinel.getMasterAddrByName(name).thenCombine(eligibleReplicas(sentinel), (found, eligible) -> {
            if (!(found instanceof InetSocketAddress master)) {
                throw new IllegalStateException("it knows no master named " + name);
            }
            return new View(new RedisMasters.Address(master.getHostString(), master.getPort()), eligible);
        });
    }

    /** A Sentinel's word that a replica is down counts only while that Sentinel can reach enough of the others. */
    private CompletionStage<OptionalInt> eligibleReplicas(RedisSentinelAsyncCommands<String, String> sentinel) {
        CompletionStage<Boolean> hasQuorum = sentinel.dispatch(
                        CommandType.SENTINEL,
                        new StatusOutput<>(StringCodec.UTF8),
                        new CommandArgs<>(StringCodec.UTF8).add("CKQUORUM").add(name))
                .handle((status, failure) -> failure == null);
        return sentinel.replicas(name)
                .thenCombine(
                        hasQuorum,
                        (replicas, believed) -> OptionalInt.of((int) replicas.stream()
                                .filter(replica -> !believed
                                        || Long.parseLong(replica.getOrDefault("s-down-time", "0")) < SETTLED_MILLIS)
                                .count()))
                .exceptionally(notAllowed -> OptionalInt.empty());
    }
}
