package dev.fairing.views;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.internal.core.config.typesafe.DefaultDriverConfigLoader;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The connection to Cassandra. It is made in the background, with the tables, and tried until it works. */
@SuppressWarnings("FutureReturnValueIgnored")
final class CassandraSession implements AutoCloseable {
    private static final String DEFAULTS = """
            datastax-java-driver {
              basic.load-balancing-policy.class = DcInferringLoadBalancingPolicy
              basic.request { consistency = LOCAL_QUORUM, default-idempotence = true }
              advanced.reconnection-policy { class = ConstantReconnectionPolicy, base-delay = 1 second }
              advanced.netty { daemon = true, io-group { size = 1, shutdown.quiet-period = 0 }, admin-group.shutdown.quiet-period = 0 }
            }
            """;
    private static final Duration SCHEMA_PATIENCE = Duration.ofSeconds(30);
    private static final int MOST_REPLICAS = 3;

    private final List<InetSocketAddress> nodes;
    private final String keyspace;
    private final Config config;
    private final Outage outage = new Outage("Cassandra");
    private final ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(task -> Threads.daemon("views-cassandra", task));
    private volatile @Nullable CqlSession session;

    /** @param settings a file of the driver's own settings, which come before ours */
    CassandraSession(List<InetSocketAddress> nodes, String keyspace, @Nullable Path settings) {
        this.nodes = nodes;
        this.keyspace = keyspace;
        try {
            Config given = settings == null
                    ? ConfigFactory.empty()
                    : ConfigFactory.parseFile(
                            settings.toFile(), ConfigParseOptions.defaults().setAllowMissing(false));
            config = given.withFallback(ConfigFactory.parseString(DEFAULTS))
                    .withFallback(ConfigFactory.defaultReference())
                    .resolve()
                    .getConfig("datastax-java-driver");
        } catch (ConfigException e) {
            throw new IllegalArgumentException("Cannot read Cassandra's settings: " + e.getMessage(), e);
        }
        Threads.everySecond(watcher, this::watch);
    }

    private void watch() {
        try {
            CqlSession open = session;
            if (open == null) {
                session = connect();
            } else {
                open.execute("SELECT key FROM " + keyspace + ".views WHERE key = '-'");
            }
            outage.ended();
        } catch (RuntimeException e) {
            outage.began(e);
        }
    }

    private CqlSession connect() {
        CqlSession fresh = CqlSession.builder()
                .addContactPoints(nodes.stream()
                        .map(node -> new InetSocketAddress(node.getHostString(), node.getPort()))
                        .toList())
                .withConfigLoader(new DefaultDriverConfigLoader(() -> config, false))
                .build();
        try {
            createMissing(fresh);
            return fresh;
        } catch (RuntimeException e) {
            fresh.close();
            throw e;
        }
    }

    /** What exists is not created again, so a role with no such permission can use tables that were made for it. */
    private void createMissing(CqlSession fresh) {
        var existing = fresh.getMetadata().getKeyspace(keyspace);
        List<String> statements = new ArrayList<>();
        if (existing.isEmpty()) {
            String replicas = fresh.getMetadata().getNodes().values().stream()
                    .map(Node::getDatacenter)
                    .filter(Objects::nonNull)
                    .collect(Collectors.groupingBy(centre -> centre.replace("'", "''"), Collectors.counting()))
                    .entrySet()
                    .stream()
                    .map(centre -> "'" + centre.getKey() + "': " + Math.min(MOST_REPLICAS, centre.getValue()))
                    .collect(Collectors.joining(", "));
            statements.add("CREATE KEYSPACE IF NOT EXISTS " + keyspace
                    + " WITH replication = {'class': 'NetworkTopologyStrategy', " + replicas + "}");
        }
        Map.of(
                        "views",
                        "key text PRIMARY KEY, record blob",
                        "checkpoints",
                        "topic_id text, part int, next_offset bigint, version bigint, PRIMARY KEY (topic_id, part)")
                .forEach((table, columns) -> {
                    if (existing.flatMap(found -> found.getTable(table)).isEmpty()) {
                        statements.add("CREATE TABLE IF NOT EXISTS " + keyspace + "." + table + " (" + columns + ")");
                    }
                });
        statements.forEach(statement ->
                fresh.execute(SimpleStatement.newInstance(statement).setTimeout(SCHEMA_PATIENCE)));
    }

    boolean hasConnected() {
        return session != null;
    }

    /** @param statement with {@code %s} for the keyspace */
    List<Row> query(String statement, Object value) {
        return call(
                open -> open.execute(open.prepare(statement.formatted(keyspace)).bind(value))
                        .all());
    }

    void updateAll(String statement, List<List<Object>> rows) {
        call(open -> rows.stream()
                .map(values -> open.executeAsync(
                                open.prepare(statement.formatted(keyspace)).bind(values.toArray()))
                        .toCompletableFuture())
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList());
    }

    private <T> T call(Function<CqlSession, T> action) {
        CqlSession open = session;
        if (open == null) {
            throw new ViewException(503, fault().orElse("Cassandra is not connected yet"));
        }
        try {
            return action.apply(open);
        } catch (RuntimeException e) {
            throw outage.began(e);
        }
    }

    Optional<String> fault() {
        return outage.fault();
    }

    @Override
    public void close() {
        // On its thread, behind a connection that is being made.
        watcher.execute(() -> Optional.ofNullable(session).ifPresent(CqlSession::close));
        watcher.shutdown();
    }
}
