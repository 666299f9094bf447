package dev.fairing.standalone;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.core.engine.Engine;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.netty.accesslog.AccessLog;
import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.netty.server.HttpServer;
import dev.fairing.netty.server.HttpSettings;
import dev.fairing.netty.vitals.Vitals;
import dev.fairing.netty.workers.Workers;
import dev.fairing.standalone.application.ApplicationHost;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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

    private static final Duration WORKER_PATIENCE = Duration.ofSeconds(1);

    /** What {@link #close} does, the last started first. */
    private final Deque<Runnable> stops = new ArrayDeque<>();

    private final StopSignal signal;
    private final ServerMeters meters;
    private final Vitals vitals = new Vitals();
    private final int port;
    private final int adminPort;
    private final int probePort;
    /** Empty until the start has succeeded, as they are still the caller's to close if it fails. */
    private final Deque<AutoCloseable> stopCallbacks = new ArrayDeque<>();

    private boolean stopping;
    private volatile @Nullable String notServing = "The server is starting";
    private volatile Supplier<Optional<String>> transportFault = Optional::empty;

    public static ServerBuilder builder() {
        return new ServerBuilder();
    }

    /** It is no constant, since {@link #builder} would then set the log up before anything else could begin. */
    private static Logger log() {
        return LoggerFactory.getLogger(FairingServer.class);
    }

    FairingServer(
            ServerBuilder settings,
            ApplicationHost application,
            @Nullable ApplicationHost adminApplication,
            CachedRoutes cache,
            StopSignal signal) {
        this.signal = signal;

        try {
            Workers workers = settings.virtualThreads
                    ? Workers.virtual(
                            (int) Math.min(Integer.MAX_VALUE, (long) settings.maxWorkers + settings.maxQueuedRequests),
                            0)
                    : Workers.relay("fairing-worker", settings.maxWorkers, settings.maxQueuedRequests);
            vitals.addWorkers(workers::busy, workers::queued, workers.limit());
            AccessLogOptions logOptions = settings.accessLog;
            AccessLog log = logOptions == null
                    ? null
                    : AccessLog.open(settings.jsonLogs == null ? logOptions : logOptions.json(settings.jsonLogs));
            if (log != null) {
                stops.push(log::close);
            }
            meters = new ServerMeters(settings, workers, log, cache);
            stops.push(meters::close);
            HealthPages health = new HealthPages(
                    settings,
                    new HealthPages.Own(
                            () -> Optional.ofNullable(notServing),
                            () -> transportFault.get(),
                            log == null ? null : log::fault));
            stops.push(health::close);
            adminPort = settings.admin ? startAdmin(settings, adminApplication, health, cache) : -1;
            probePort = settings.probePort == null
                    ? -1
                    : startSidePort(
                            "fairing-probes", addressOf(settings.host, settings.probePort), Pages.ofProbePort(health));
            stops.push(() -> stopCallbacks.forEach(FairingServer::runStopCallback));
            port = settings.served ? startApplication(settings, application, workers, log) : -1;
        } catch (IOException e) {
            close();
            throw new UncheckedIOException(e.getMessage() + ". Free the port, or choose another", e);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        settings.stopCallbacks.forEach(stopCallbacks::push);
        if (signal.cameDuringStart()) {
            return;
        }
        Duration drainDelay = settings.drainDelay;
        stops.push(() -> drain(drainDelay));

        notServing = null;
        meters.loadSoon();
        if (settings.served) {
            log().info(
                            "Serving on port {}{}:\n\n{}\n",
                            port,
                            (settings.admin ? ", admin on " + adminPort : "")
                                    + (probePort >= 0 ? ", probes on " + probePort : ""),
                            application.routeTable());
        }
    }

    private int startApplication(
            ServerBuilder settings, ApplicationHost application, Workers workers, @Nullable AccessLog log)
            throws IOException {

        ExchangeListener listener = exchange -> {
            meters.onFinished(exchange);
            vitals.onFinished(exchange);
            if (log != null) {
                log.onFinished(exchange);
            }
        };
        stops.push(() -> workers.stop(WORKER_PATIENCE));

        HttpSettings http = new HttpSettings("fairing", addressOf(settings.host, settings.port), workers)
                .receptions(Receptions.of(settings, application.basePath()))
                .eventLoops(settings.eventLoops)
                .http2(settings.http2)
                .limits(settings.limits);
        if (settings.proxyProtocol && settings.trustedProxies != null) {
            http.proxyProtocolFrom(settings.trustedProxies::contains);
        }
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

    private static InetSocketAddress addressOf(@Nullable String host, int port) {
        return host == null ? new InetSocketAddress(port) : new InetSocketAddress(host, port);
    }

    private int startAdmin(
            ServerBuilder settings, @Nullable ApplicationHost application, HealthPages health, CachedRoutes cache)
            throws IOException {

        return startSidePort(
                "fairing-admin",
                addressOf(settings.adminHost, settings.adminPort()),
                Pages.ofAdminPort(
                        health,
                        () -> meters.registry().scrape(),
                        vitals,
                        cache,
                        application == null ? null : new Engine(application)));
    }

    /** It has threads of its own, so that it answers while the application is overloaded or stuck. */
    private int startSidePort(String name, InetSocketAddress address, Pages pages) throws IOException {
        Workers workers = Workers.relay(name, 16, 1024);
        stops.push(() -> workers.stop(WORKER_PATIENCE));
        HttpServer server =
                new HttpServer(new HttpSettings(name, address, workers).eventLoops(1), pages, exchange -> {}).start();
        stops.push(() -> server.stop(WORKER_PATIENCE));
        return server.address().getPort();
    }

    private static void runStopCallback(AutoCloseable callback) {
        try {
            callback.close();
        } catch (Throwable failure) {
            log().error("A stop callback failed", failure);
        }
    }

    private static void drain(Duration delay) {
        if (!delay.isZero()) {
            log().info("No longer ready. Serving for {} ms more", delay.toMillis());
            new CompletableFuture<Void>()
                    .completeOnTimeout(null, delay.toMillis(), MILLISECONDS)
                    .join();
        }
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

    /**
     * The port of {@code /live} and {@code /ready}.
     *
     * @throws IllegalStateException if the server has no probe port
     */
    public int probePort() {
        if (probePort < 0) {
            throw new IllegalStateException("This server has no probe port");
        }
        return probePort;
    }

    /** The registry behind {@code /metrics}, to which an application may add meters. */
    public MeterRegistry metrics() {
        return meters.registry();
    }

    /**
     * Fails readiness, and serves on for the drain delay. Then it stops accepting, lets the requests in flight finish within
     * the grace period, runs the stop callbacks, and writes out the access log.
     */
    @Override
    public synchronized void close() {
        if (stopping) {
            return;
        }
        stopping = true;
        notServing = "The server is stopping";
        while (!stops.isEmpty()) {
            stops.pop().run();
        }
        if (signal.ignore()) {
            log().info("Stopped");
        }
    }
}
