package dev.fairing.views.cassandra;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.NoNodeAvailableException;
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
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * The connection to Cassandra. It is made in the background, with the tables, and tried until it works.
 *
 * <p>The driver looks a name up once, and then knows nodes only by their addresses. So whenever none of them can be
 * reached, a new session is tried, which finds a Cassandra that has come back elsewhere.
 */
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

    final CompletableFuture<Optional<ViewFailure>> firstLook = new CompletableFuture<>();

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
            if (open == null || !answers(open)) {
                session = connect();
                if (open != null) {
                    open.closeAsync();
                }
            }
            outage.ended();
        } catch (ViewFailure unusable) {
            outage.began(unusable);
            firstLook.complete(Optional.of(unusable));
        } catch (RuntimeException e) {
            outage.began(explain(e));
        }
        firstLook.complete(Optional.empty());
    }

    /** False if it has lost every node. Any other failure is thrown. */
    private boolean answers(CqlSession open) {
        try {
            open.execute("SELECT key FROM " + settings.keyspace() + ".views WHERE key = '-'");
            return true;
        } catch (NoNodeAvailableException e) {
            outage.began(explain(e));
            return false;
        }
    }

    /** Every address of every name. One that cannot be looked up is left for the driver to report. */
    private List<InetSocketAddress> contactPoints() {
        List<InetSocketAddress> found = new ArrayList<>();
        for (InetSocketAddress node : settings.nodes()) {
            try {
                for (InetAddress address : InetAddress.getAllByName(node.getHostString())) {
                    found.add(new InetSocketAddress(address, node.getPort()));
                }
            } catch (UnknownHostException e) {
                found.add(InetSocketAddress.createUnresolved(node.getHostString(), node.getPort()));
            }
        }
        return found;
    }

    private CqlSession connect() {
        CqlSession fresh = CqlSession.builder()
                .addContactPoints(contactPoints())
                .withConfigLoader(new DefaultDriverConfigLoader(() -> config, false))
                .build();
        try {
            TableChecks.checkShapes(fresh, settings);
            Tables.createMissing(fresh, settings.keyspace());
            TableChecks.checkTimestamps(fresh, settings);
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
