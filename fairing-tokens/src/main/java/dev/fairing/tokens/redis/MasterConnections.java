package dev.fairing.tokens.redis;

import static java.util.Objects.requireNonNullElse;

import dev.fairing.shaded.io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The connection to each master, opened when it is needed. Only the event loop touches it, except where a method says otherwise. */
final class MasterConnections {
    private final EventLoop loop;
    private final RedisAccess access;
    private final RedisMasters masters;
    private final Durability durability;
    private final Map<RedisMasters.Address, RedisNode> nodes = new HashMap<>();
    /** They outlast a connection, which may be lost together with the replicas. */
    private final Map<RedisMasters.Address, AwaitedReplicas> replicas = new HashMap<>();

    private volatile @Nullable String objection;
    private volatile int mostReplicas;

    MasterConnections(EventLoop loop, RedisAccess access, RedisMasters masters, Durability durability) {
        this.loop = loop;
        this.access = access;
        this.masters = masters;
        this.durability = durability;
    }

    /** Null if no master of the cluster has the key's slot. */
    @Nullable
    RedisNode ofKey(byte[] key) {
        RedisMasters.Address master = masters.of(key);
        return master == null ? null : to(master);
    }

    List<RedisNode> all() {
        return masters.all().stream().map(this::to).toList();
    }

    private RedisNode to(RedisMasters.Address master) {
        RedisNode node = nodes.get(master);
        if (node == null || node.isClosed()) {
            nodes.values().removeIf(RedisNode::isClosed);
            node = new RedisNode(loop, master, access, durability, state -> countReplicas(master, state));
            nodes.put(master, node);
        }
        return node;
    }

    private int countReplicas(RedisMasters.Address master, MasterState state) {
        replicas.keySet().retainAll(masters.all());
        AwaitedReplicas awaited = replicas.computeIfAbsent(master, unused -> new AwaitedReplicas());
        awaited.update(state, masters.eligibleReplicas(master), System.nanoTime());
        mostReplicas = replicas.values().stream()
                .mapToInt(AwaitedReplicas::count)
                .max()
                .orElse(0);
        return awaited.count();
    }

    /** Completes with an objection to any master, once each has been inspected or has failed to answer. */
    CompletableFuture<Optional<String>> firstObjection() {
        List<RedisNode> all = all();
        return CompletableFuture.allOf(
                        all.stream().map(RedisNode::firstInspection).toArray(CompletableFuture<?>[]::new))
                .thenApply(unused -> objectionTo(all));
    }

    void inspect() {
        List<RedisNode> all = all();
        objection = objectionTo(all).orElse(null);
        all.forEach(RedisNode::inspect);
    }

    private static Optional<String> objectionTo(List<RedisNode> nodes) {
        return nodes.stream().flatMap(node -> node.objection().stream()).findFirst();
    }

    /** Any thread may ask. */
    Optional<String> objection() {
        return Optional.ofNullable(objection);
    }

    /** The most replicas that a change waits for on any master. Any thread may ask. */
    long awaitedReplicas() {
        return requireNonNullElse(durability.replicas(), mostReplicas);
    }
}
