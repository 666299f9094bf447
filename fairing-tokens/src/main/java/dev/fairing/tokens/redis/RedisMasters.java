package dev.fairing.tokens.redis;

import dev.fairing.core.exchange.Causes;
import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.lettuce.core.RedisURI;
import dev.fairing.shaded.io.lettuce.core.cluster.RedisClusterClient;
import dev.fairing.shaded.io.lettuce.core.cluster.SlotHash;
import dev.fairing.shaded.io.lettuce.core.cluster.models.partitions.Partitions;
import dev.fairing.shaded.io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Knows which node is the master of a key: the one node, the one that the Sentinels name, or its slot's in a cluster. */
@SuppressWarnings("FutureReturnValueIgnored")
final class RedisMasters implements AutoCloseable {
    /** A deposed master takes writes until it is told, and all of them are lost. So this is asked often. */
    private static final long SENTINEL_MILLIS = 500;

    private static final long CLUSTER_MILLIS = 5_000;

    record Address(String host, int port) {
        static Address of(RedisURI uri) {
            return new Address(uri.getHost(), uri.getPort());
        }

        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    private interface Layout {
        @Nullable
        Address masterOf(byte[] key);

        Set<Address> masters();

        OptionalInt eligibleReplicas(Address master);
    }

    private record OneMaster(Address master, OptionalInt eligible) implements Layout {
        @Override
        public OptionalInt eligibleReplicas(Address asked) {
            return asked.equals(master) ? eligible : OptionalInt.empty();
        }

        @Override
        public Address masterOf(byte[] key) {
            return master;
        }

        @Override
        public Set<Address> masters() {
            return Set.of(master);
        }
    }

    private record Slots(Partitions partitions) implements Layout {
        /** The flag FAIL means that most masters have given up on a node. */
        @Override
        public OptionalInt eligibleReplicas(Address master) {
            return partitions.stream()
                    .filter(node -> Address.of(node.getUri()).equals(master))
                    .mapToInt(found -> (int) partitions.stream()
                            .filter(node -> found.getNodeId().equals(node.getSlaveOf())
                                    && !node.is(RedisClusterNode.NodeFlag.FAIL))
                            .count())
                    .max();
        }

        @Override
        public @Nullable Address masterOf(byte[] key) {
            RedisClusterNode master = partitions.getMasterBySlot(SlotHash.getSlot(key));
            return master == null ? null : Address.of(master.getUri());
        }

        @Override
        public Set<Address> masters() {
            return partitions.stream()
                    .filter(node -> node.is(RedisClusterNode.NodeFlag.UPSTREAM) && !node.hasNoSlots())
                    .map(node -> Address.of(node.getUri()))
                    .collect(Collectors.toSet());
        }
    }

    private final AtomicBoolean looking = new AtomicBoolean();
    private final @Nullable Sentinels sentinels;
    private Supplier<CompletionStage<Layout>> lookUp;
    private volatile Layout layout;
    private @Nullable RedisClusterClient cluster;
    private @Nullable Future<?> timer;

    /** Waits for a first answer. */
    RedisMasters(EventLoop loop, RedisAccess access) {
        RedisURI seed = access.seeds.get(0);
        Sentinels asked = seed.getSentinels().isEmpty() ? null : new Sentinels(access, seed);
        sentinels = asked;
        try {
            if (asked != null) {
                lookUp = () -> asked.view().thenApply(view -> new OneMaster(view.master(), view.eligible()));
            } else if (access.seeds.size() > 1 || await(access.isCluster(Address.of(seed)))) {
                RedisClusterClient client = access.clusterClient();
                cluster = client;
                lookUp = () -> client.refreshPartitionsAsync()
                        .thenApply(unused -> new Slots(client.getPartitions().clone()));
            } else {
                Address only = Address.of(seed);
                lookUp = () -> CompletableFuture.completedFuture(new OneMaster(only, OptionalInt.empty()));
            }
            layout = await(lookUp.get());
        } catch (CompletionException e) {
            close();
            throw new UncheckedIOException(
                    asked != null
                            ? Causes.rootMessage(e)
                            : "Cannot use Redis at "
                                    + access.seeds.stream().map(Address::of).toList() + ": " + access.explain(e),
                    new IOException(e));
        }
        if (asked != null || cluster != null) {
            long period = asked != null ? SENTINEL_MILLIS : CLUSTER_MILLIS;
            timer = Transport.repeat(loop, period, this::refresh);
        }
    }

    private static <T> T await(CompletionStage<T> answer) {
        return answer.toCompletableFuture().join();
    }

    @Nullable
    Address of(byte[] key) {
        return layout.masterOf(key);
    }

    Set<Address> all() {
        return layout.masters();
    }

    /** How many replicas of a master the Sentinels or the cluster could promote. Empty if nobody tells. */
    OptionalInt eligibleReplicas(Address master) {
        return layout.eligibleReplicas(master);
    }

    /** The node that was named would not serve. A Sentinel that is out of date would name it again, so another is asked. */
    void doubt() {
        if (sentinels != null && !looking.get()) {
            sentinels.beginWithNext();
        }
    }

    /** Looks again in the background. If that fails, what was known stays. */
    void refresh() {
        if (looking.compareAndSet(false, true)) {
            CompletableFuture.completedFuture(lookUp)
                    .thenCompose(Supplier::get)
                    .thenAccept(found -> layout = found)
                    .whenComplete((unused, failure) -> looking.set(false));
        }
    }

    @Override
    public void close() {
        if (timer != null) {
            timer.cancel(false);
        }
        if (cluster != null) {
            cluster.shutdown(Duration.ZERO, RedisAccess.TIMEOUT);
        }
    }
}
