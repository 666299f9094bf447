package dev.fairing.tokens;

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
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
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
    }

    private final AtomicBoolean looking = new AtomicBoolean();
    private Supplier<CompletionStage<Layout>> lookUp;
    private volatile Layout layout;
    private @Nullable RedisClusterClient cluster;
    private @Nullable Future<?> timer;

    /** Waits for a first answer. */
    RedisMasters(EventLoop loop, RedisAccess access) {
        RedisURI seed = access.seeds.get(0);
        boolean sentinels = !seed.getSentinels().isEmpty();
        try {
            if (sentinels) {
                lookUp = () -> access.askSentinels().thenApply(master -> key -> master);
            } else if (access.seeds.size() > 1 || await(access.isCluster(Address.of(seed)))) {
                RedisClusterClient client = access.clusterClient();
                cluster = client;
                lookUp = () -> client.refreshPartitionsAsync()
                        .thenApply(unused -> slots(client.getPartitions().clone()));
            } else {
                Address only = Address.of(seed);
                lookUp = () -> CompletableFuture.completedFuture(key -> only);
            }
            layout = await(lookUp.get());
        } catch (CompletionException e) {
            close();
            List<Address> asked = (sentinels ? seed.getSentinels() : access.seeds)
                    .stream().map(Address::of).toList();
            throw new UncheckedIOException(
                    "Cannot use Redis at " + asked + ": " + Causes.rootMessage(e), new IOException(e));
        }
        if (sentinels || cluster != null) {
            long period = sentinels ? SENTINEL_MILLIS : CLUSTER_MILLIS;
            timer = Transport.repeat(loop, period, this::refresh);
        }
    }

    private static <T> T await(CompletionStage<T> answer) {
        return answer.toCompletableFuture().join();
    }

    private static Layout slots(Partitions partitions) {
        return key -> {
            RedisClusterNode master = partitions.getMasterBySlot(SlotHash.getSlot(key));
            return master == null ? null : Address.of(master.getUri());
        };
    }

    @Nullable
    Address of(byte[] key) {
        return layout.masterOf(key);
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
