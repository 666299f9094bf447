package dev.fairing.views.cassandra;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.internal.core.config.typesafe.DefaultDriverConfigLoader;
import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import dev.fairing.views.document.ViewFailure;
import dev.fairing.views.store.Outage;
import dev.fairing.views.store.Threads;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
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

    private final CassandraSettings settings;
    private final Config config;
    private final Outage outage = new Outage("Cassandra");
    private final ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(task -> Threads.daemon("views-cassandra", task));
    private volatile @Nullable CqlSession session;

    CassandraSession(CassandraSettings settings) {
        this.settings = settings;
        Path file = settings.driverFile();
        try {
            Config given = file == null
                    ? ConfigFactory.empty()
                    : ConfigFactory.parseFile(
                            file.toFile(), ConfigParseOptions.defaults().setAllowMissing(false));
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
                open.execute("SELECT key FROM " + settings.keyspace() + ".views WHERE key = '-'");
            }
            outage.ended();
        } catch (RuntimeException e) {
            outage.began(explain(e));
        }
    }

    private CqlSession connect() {
        CqlSession fresh = CqlSession.builder()
                .addContactPoints(settings.nodes().stream()
                        .map(node -> new InetSocketAddress(node.getHostString(), node.getPort()))
                        .toList())
                .withConfigLoader(new DefaultDriverConfigLoader(() -> config, false))
                .build();
        try {
            Tables.createMissing(fresh, settings.keyspace());
            Tables.checkTimestamps(fresh, settings);
            return fresh;
        } catch (RuntimeException e) {
            fresh.close();
            throw e;
        }
    }

    boolean hasConnected() {
        return session != null;
    }

    /** Here and below, a statement has {@code %s} for the keyspace. */
    List<Row> query(String statement, Object key) {
        CqlSession open = open();
        try {
            return open.execute(bind(open, statement, key)).all();
        } catch (RuntimeException e) {
            ViewFailure failure = explain(e);
            // The watch ends an outage as soon as its own query passes, so it alone reports refusals.
            throw failure.mayPass() ? outage.began(failure) : failure;
        }
    }

    /** Begins a write. Its failure is the caller's to report, as reads may work all the while. */
    CompletableFuture<?> update(String statement, Object... values) {
        CqlSession open = open();
        try {
            return open.executeAsync(bind(open, statement, values)).toCompletableFuture();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Waits for a write that holds no view, so that a refusal cannot be a view's fault. */
    void await(CompletableFuture<?> update) {
        try {
            update.join();
        } catch (CompletionException e) {
            ViewFailure failure = explain(e);
            throw failure.status() == Failures.VIEW_REFUSED
                    ? new ViewFailure(502, "Cassandra refuses all writes", e)
                    : failure;
        }
    }

    /** Runs a lightweight transaction, which the driver must never repeat, or a read that sees every finished one. */
    @Nullable
    Row transact(String statement, boolean read, @Nullable Object... values) {
        CqlSession open = open();
        try {
            BoundStatement bound = bind(open, statement, values);
            ConsistencyLevel serial =
                    DefaultConsistencyLevel.valueOf(config.getString("basic.request.serial-consistency"));
            return open.execute(read ? bound.setConsistencyLevel(serial) : bound.setIdempotent(false))
                    .one();
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    private BoundStatement bind(CqlSession open, String statement, @Nullable Object... values) {
        return open.prepare(statement.formatted(settings.keyspace())).bind(values);
    }

    private CqlSession open() {
        CqlSession open = session;
        if (open == null) {
            throw outage.failure().orElseGet(() -> new ViewFailure(503, "Cassandra is not connected yet"));
        }
        return open;
    }

    ViewFailure explain(Throwable failure) {
        return Failures.explain(failure, hasConnected());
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
