package dev.fairing.standalone;

import dev.fairing.core.application.ApplicationHost;
import dev.fairing.core.engine.Engine;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.netty.HttpServer;
import dev.fairing.netty.HttpSettings;
import dev.fairing.netty.accesslog.AccessLog;
import dev.fairing.netty.vitals.Vitals;
import dev.fairing.netty.workers.Workers;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A running Jakarta REST server.
 *
 * <pre>{@code
 * FairingServer server = FairingServer.builder().register(new HelloResource()).start();
 * }</pre>
 *
 * <p>It keeps the JVM alive until it is closed. When the JVM is told to stop, it closes itself.
 */
public final class FairingServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FairingServer.class);
    private static final Duration WORKER_PATIENCE = Duration.ofSeconds(1);

    /** What {@link #close} does, the last started first. */
    private final Deque<Runnable> stops = new ArrayDeque<>();

    private final Thread shutdownHook = new Thread(this::close, "fairing-shutdown");
    private final PrometheusMeterRegistry metrics;
    private final Vitals vitals = new Vitals();
    private final int port;
    private final int adminPort;
    private volatile boolean stopping;
    private volatile Supplier<Optional<String>> transportFault = Optional::empty;

    public static ServerBuilder builder() {
        return new ServerBuilder();
    }

    FairingServer(ServerBuilder settings, ApplicationHost application, @Nullable ApplicationHost adminApplication) {
        metrics = settings.metrics != null ? settings.metrics : new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try {
            Workers workers = settings.virtualThreads
                    ? Workers.virtual(settings.maxWorkers, settings.maxQueuedRequests)
                    : Workers.relay("fairing-worker", settings.maxWorkers, settings.maxQueuedRequests);
            vitals.addWorkers(workers::busy, workers::queued, workers.limit());
            AccessLog log = settings.accessLog == null ? null : AccessLog.open(settings.accessLog);
            if (log != null) {
                stops.push(log::close);
            }
            adminPort = settings.admin ? startAdmin(settings, adminApplication, workers, log) : -1;
            port = settings.served ? startApplication(settings, application, workers, log) : -1;
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(e.getMessage() + ". Free the port, or choose another", e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        Runtime.getRuntime().addShutdownHook(shutdownHook);
        if (settings.served) {
            LOG.info(
                    "Serving on port {}{}:\n\n{}\n",
                    port,
                    settings.admin ? ", admin on " + adminPort : "",
                    application.routeTable());
        }
    }

    private int startApplication(
            ServerBuilder settings, ApplicationHost application, Workers workers, @Nullable AccessLog log)
            throws IOException {
        ExchangeListener timers = new RequestTimers(metrics);
        ExchangeListener listener = exchange -> {
            timers.onFinished(exchange);
            vitals.onFinished(exchange);
            if (log != null) {
                log.onFinished(exchange);
            }
        };
        stops.push(() -> workers.stop(WORKER_PATIENCE));
        InetSocketAddress address = settings.host == null
                ? new InetSocketAddress(settings.port)
                : new InetSocketAddress(settings.host, settings.port);
        HttpSettings http = new HttpSettings("fairing", address, workers)
                .eventLoops(settings.eventLoops)
                .http2(settings.http2)
                .limits(settings.limits);
        HttpServer server = new HttpServer(
                        settings.tls == null ? http : http.tls(settings.tls), new Engine(application), listener)
                .start();
        transportFault = server::fault;
        Duration grace = settings.shutdownGracePeriod;
        stops.push(() -> {
            if (log != null) {
                log.stopWaitingAfter(grace);
            }
            server.stop(grace);
        });
        return server.address().getPort();
    }

    /** The admin port has threads of its own, so that it answers while the application is overloaded or stuck. */
    private int startAdmin(
            ServerBuilder settings,
            @Nullable ApplicationHost application,
            Workers applicationWorkers,
            @Nullable AccessLog log)
            throws IOException {
        Map<String, HealthCheck> checks = new TreeMap<>(settings.healthChecks);
        checks.put(
                ServerBuilder.SERVER_CHECK,
                HealthCheck.unless(() -> stopping ? Optional.of("The server is stopping") : transportFault.get()));
        if (log != null) {
            checks.put(ServerBuilder.LOG_CHECK, HealthCheck.unless(log::fault));
        }
        stops.push(ServerMeters.bind(metrics, applicationWorkers, log));
        Workers workers = Workers.relay("fairing-admin", 16, 1024);
        stops.push(() -> workers.stop(WORKER_PATIENCE));
        InetSocketAddress address = new InetSocketAddress(settings.adminHost, settings.adminPort());
        HttpServer admin = new HttpServer(
                        new HttpSettings("fairing-admin", address, workers).eventLoops(1),
                        new AdminPages(checks, metrics, vitals, application == null ? null : new Engine(application)),
                        exchange -> {})
                .start();
        stops.push(() -> admin.stop(WORKER_PATIENCE));
        return admin.address().getPort();
    }

    /**
     * The application's port, which the system has chosen if 0 was asked for.
     *
     * @throws IllegalStateException if the server has none
     */
    public int port() {
        if (port < 0) {
            throw new IllegalStateException("This server has no application port");
        }
        return port;
    }

    /**
     * The port of health checks and metrics.
     *
     * @throws IllegalStateException if the server has no admin port
     */
    public int adminPort() {
        if (adminPort < 0) {
            throw new IllegalStateException("This server has no admin port");
        }
        return adminPort;
    }

    /** The registry behind {@code /metrics}, to which an application may add meters. */
    public MeterRegistry metrics() {
        return metrics;
    }

    /** Stops accepting, lets the requests in flight finish within the grace period, and writes out the access log. */
    @Override
    public synchronized void close() {
        if (stopping) {
            return;
        }
        stopping = true;
        while (!stops.isEmpty()) {
            stops.pop().run();
        }
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException shuttingDown) {
            LOG.info("Stopped");
        }
    }
}
