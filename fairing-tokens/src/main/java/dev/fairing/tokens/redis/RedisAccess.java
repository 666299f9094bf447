package dev.fairing.tokens.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.core.exchange.Causes;
import dev.fairing.shaded.io.lettuce.core.ClientOptions;
import dev.fairing.shaded.io.lettuce.core.RedisClient;
import dev.fairing.shaded.io.lettuce.core.RedisURI;
import dev.fairing.shaded.io.lettuce.core.SocketOptions;
import dev.fairing.shaded.io.lettuce.core.SslOptions;
import dev.fairing.shaded.io.lettuce.core.TimeoutOptions;
import dev.fairing.shaded.io.lettuce.core.api.StatefulRedisConnection;
import dev.fairing.shaded.io.lettuce.core.cluster.ClusterClientOptions;
import dev.fairing.shaded.io.lettuce.core.cluster.RedisClusterClient;
import dev.fairing.shaded.io.lettuce.core.cluster.RedisClusterURIUtil;
import dev.fairing.shaded.io.lettuce.core.codec.ByteArrayCodec;
import dev.fairing.shaded.io.lettuce.core.codec.StringCodec;
import dev.fairing.shaded.io.lettuce.core.output.ArrayOutput;
import dev.fairing.shaded.io.lettuce.core.protocol.CommandType;
import dev.fairing.shaded.io.lettuce.core.protocol.ProtocolVersion;
import dev.fairing.shaded.io.lettuce.core.resource.ClientResources;
import dev.fairing.shaded.io.lettuce.core.resource.EventLoopGroupProvider;
import dev.fairing.shaded.io.lettuce.core.sentinel.api.async.RedisSentinelAsyncCommands;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.util.concurrent.EventExecutorGroup;
import dev.fairing.shaded.io.netty.util.concurrent.ImmediateEventExecutor;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lettuce, set up so that it neither reconnects nor repeats a command, and runs on the service's own event loop. */
@SuppressWarnings("FutureReturnValueIgnored")
final class RedisAccess implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final int OLDEST_VERSION = 7;
    /** Lettuce would read a name with no password as a password. */
    private static final Pattern USER = Pattern.compile("://([^:@/]+)[^@/]*@");

    /** The nodes to start from, or one URI with its Sentinels. */
    final List<RedisURI> seeds;

    private final ClientResources resources;
    private final ClientOptions options;
    private final RedisClient client;
    /** The likely reason when Redis closes a new connection without giving one. */
    private final String hint;

    RedisAccess(EventLoop loop, RedisSettings settings) {
        seeds = parse(settings.uri());
        Matcher user = USER.matcher(settings.uri());
        String name = user.find() ? URLDecoder.decode(user.group(1).replace("+", "%2B"), UTF_8) : null;
        for (RedisURI seed : seeds) {
            prepare(seed, name, settings.password());
            seed.getSentinels()
                    .forEach(sentinel -> prepare(sentinel, settings.sentinelUser(), settings.sentinelPassword()));
        }
        hint = !seeds.get(0).isSsl()
                ? "If it speaks TLS, begin the URI with rediss"
                : settings.certificate() == null
                        ? "It may want a client certificate, and none was given"
                        : "It may not trust the client certificate";
        options = ClientOptions.builder()
                .autoReconnect(false)
                .protocolVersion(ProtocolVersion.RESP2)
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .socketOptions(SocketOptions.builder().connectTimeout(TIMEOUT).build())
                .sslOptions(tls(settings, seeds.get(0).isSsl()))
                .build();
        ClientResources.Builder shared = ClientResources.builder()
                .computationThreadPoolSize(1)
                .commandLatencyRecorder(dev.fairing.shaded.io.lettuce.core.metrics.CommandLatencyRecorder.disabled())
                .eventLoopGroupProvider(new Lent(loop));

        resources = shared.build();
        client = RedisClient.create(resources);
        client.setOptions(options);
    }

    /** Lettuce reads the files for each connection, so a renewed certificate is used from the next one. */
    private static SslOptions tls(RedisSettings settings, boolean spoken) {
        SslOptions.Builder tls = SslOptions.builder();
        Path authorities = settings.authorities();
        RedisSettings.Certificate own = settings.certificate();
        if ((own != null || authorities != null) && !spoken) {
            throw new IllegalArgumentException(
                    (own != null ? "A client certificate" : "A certificate by which to trust Redis")
                            + " needs TLS. Begin the Redis URI with rediss");
        }
        if (authorities != null) {
            tls.trustManager(authorities.toFile());
        }
        if (own != null) {
            tls.keyManager(own.chain().toFile(), own.key().toFile(), null);
        }
        return tls.build();
    }

    /** Why a connection failed, in one line. */
    String explain(Throwable failure) {
        // For a cluster, Lettuce attaches the failure of each node to one that only lists them.
        Throwable[] byNode = Causes.root(failure).getSuppressed();
        String why = byNode.length == 0
                ? Causes.rootMessage(failure)
                : Stream.of(byNode).map(Causes::rootMessage).distinct().collect(Collectors.joining("; "));
        // In TLS 1.3, Redis refuses a certificate after the handshake, and its reason does not always arrive.
        return why.matches("(?i).*(alert|closed|reset|broken pipe).*") ? why + ". " + hint : why;
    }

    /** No message repeats the text, which may hold a password. */
    private static List<RedisURI> parse(String text) {
        String uri = text.contains("://") ? text.strip() : "redis://" + text.strip();
        try {
            if (uri.matches("rediss?-sentinel://.*")) {
                return List.of(RedisURI.create(uri));
            } else if (uri.matches("rediss?://.*,[^@]*")) {
                return RedisClusterURIUtil.toRedisURIs(URI.create(uri));
            } else if (uri.matches("rediss?://(.*@)?(\\[.*]|[^:@]+)(:\\d+)?([/?].*)?")) {
                return List.of(RedisURI.create(uri));
            }
        } catch (IllegalArgumentException | IllegalStateException unreadable) {
            // As for any other scheme.
        }
        throw new IllegalArgumentException(
                "The Redis URI is not like redis://HOST:PORT, rediss://USER:PASSWORD@HOST:PORT,HOST:PORT or"
                        + " redis-sentinel://HOST:PORT,HOST:PORT#MASTER. Percent-encode a password's special characters");
    }

    private static void prepare(RedisURI uri, @Nullable String user, @Nullable String password) {
        uri.setTimeout(TIMEOUT);
        if (password != null && user != null) {
            uri.setAuthentication(user, password);
        } else if (password != null) {
            uri.setAuthentication(password);
        }
    }

    /** A connection to a node that says it is a master. */
    CompletionStage<StatefulRedisConnection<byte[], byte[]>> connect(RedisMasters.Address address) {
        return open(address)
                .thenCompose(connection -> hello(connection)
                        .thenApply(hello -> {
                            if (!"master".equals(hello.get("role"))) {
                                throw new IllegalStateException("it is not a master");
                            }
                            return connection;
                        })
                        .whenComplete((unused, failure) -> {
                            if (failure != null) {
                                connection.closeAsync();
                            }
                        }));
    }

    CompletionStage<Boolean> isCluster(RedisMasters.Address address) {
        return open(address)
                .thenCompose(connection -> hello(connection)
                        .whenComplete((hello, failure) -> connection.closeAsync())
                        .thenApply(hello -> "cluster".equals(hello.get("mode"))));
    }

    private CompletionStage<StatefulRedisConnection<byte[], byte[]>> open(RedisMasters.Address address) {
        RedisURI seed = seeds.get(0);
        return client.connectAsync(
                ByteArrayCodec.INSTANCE,
                RedisURI.Builder.redis(address.host(), address.port())
                        .withSsl(seed)
                        .withAuthentication(seed)
                        .withDatabase(seed.getDatabase())
                        .withClientName("fairing-tokens")
                        .withTimeout(TIMEOUT)
                        .build());
    }

    /** HELLO tells what ROLE and INFO do, and no access list can forbid it. */
    private static CompletionStage<Map<String, String>> hello(StatefulRedisConnection<byte[], byte[]> connection) {
        return connection
                .async()
                .dispatch(CommandType.HELLO, new ArrayOutput<>(ByteArrayCodec.INSTANCE))
                .toCompletableFuture()
                .thenApply(RedisAccess::facts)
                .orTimeout(TIMEOUT.toMillis(), MILLISECONDS);
    }

    private static Map<String, String> facts(List<Object> pairs) {
        Map<String, String> facts = new HashMap<>();
        for (int i = 0; i + 1 < pairs.size(); i += 2) {
            if (pairs.get(i) instanceof byte[] name && pairs.get(i + 1) instanceof byte[] value) {
                facts.put(new String(name, UTF_8), new String(value, UTF_8));
            }
        }
        String version = facts.getOrDefault("version", "0");
        if (Integer.parseInt(version.split("\\.", 2)[0]) < OLDEST_VERSION) {
            throw new IllegalStateException("its version is " + version + ", and " + OLDEST_VERSION + " is needed");
        }
        return facts;
    }

    /** Asks one Sentinel, over a connection that is closed afterwards. */
    <T> CompletionStage<T> askSentinel(
            RedisURI which, Function<RedisSentinelAsyncCommands<String, String>, CompletionStage<T>> question) {
        return client.connectSentinelAsync(StringCodec.UTF8, which)
                .thenCompose(sentinel -> question.apply(sentinel.async())
                        .toCompletableFuture()
                        .orTimeout(TIMEOUT.toMillis(), MILLISECONDS)
                        .whenComplete((answer, failure) -> sentinel.closeAsync()));
    }

    RedisClusterClient clusterClient() {
        RedisClusterClient cluster = RedisClusterClient.create(resources, seeds);
        cluster.setOptions(ClusterClientOptions.builder(options).build());
        return cluster;
    }

    @Override
    public void close() {
        client.shutdown(Duration.ZERO, TIMEOUT);
        resources.shutdown(0, TIMEOUT.toSeconds(), SECONDS).awaitUninterruptibly();
    }

    /** With the sockets of both sides on one thread, a request wakes no other. The service stops the loop itself. */
    private record Lent(EventLoop loop) implements EventLoopGroupProvider {
        @Override
        public <T extends EventLoopGroup> T allocate(Class<T> type) {
            return type.cast(loop.parent());
        }

        @Override
        public int threadPoolSize() {
            return 1;
        }

        @Override
        public dev.fairing.shaded.io.netty.util.concurrent.Future<Boolean> release(
                EventExecutorGroup group, long quiet, long timeout, TimeUnit unit) {
            return shutdown(quiet, timeout, unit);
        }

        @Override
        public dev.fairing.shaded.io.netty.util.concurrent.Future<Boolean> shutdown(
                long quiet, long timeout, TimeUnit unit) {
            return ImmediateEventExecutor.INSTANCE.newSucceededFuture(true);
        }
    }
}
