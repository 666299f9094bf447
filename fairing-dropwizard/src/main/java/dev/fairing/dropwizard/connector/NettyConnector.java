package dev.fairing.dropwizard.connector;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Timer;
import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.dropwizard.bridge.AdmittedRequests;
import dev.fairing.dropwizard.bridge.JettyTakeover;
import dev.fairing.dropwizard.direct.LoggedServletRequests;
import dev.fairing.dropwizard.lanes.Service;
import dev.fairing.dropwizard.lanes.ServletChain;
import dev.fairing.dropwizard.requestlog.FastRequestLog;
import dev.fairing.netty.HttpServer;
import dev.fairing.netty.HttpSettings;
import dev.fairing.netty.WireExchange;
import dev.fairing.netty.workers.Workers;
import io.dropwizard.core.server.AbstractServerFactory;
import io.dropwizard.jetty.HttpConnectorFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.jspecify.annotations.Nullable;

/** Netty in the place of a Jetty connector. It is a {@link ServerConnector} because Dropwizard casts to that. */
public final class NettyConnector extends ServerConnector implements JettyTakeover.Owner {

    private static final Duration WORKER_PATIENCE = Duration.ofSeconds(1);

    private final Service service;
    private final HttpConnectorFactory keys;
    private final HttpConnectionFactory http;
    private final Timer connections;
    private final ConnectorLimits limits;
    private final @Nullable SslConnectionFactory tls;
    private final Supplier<ServletChain> chain;
    private volatile @Nullable OpeningPort port;
    private volatile @Nullable Workers workers;
    private volatile @Nullable Admission admission;
    private volatile boolean closed;

    /** Takes its settings and parts from the connector that Dropwizard has built, which is never started. */
    public static NettyConnector inPlaceOf(
            ServerConnector stock, HttpConnectorFactory keys, ConnectorLimits limits, String connectionsMetric) {
        ConnectorKeys.requireHonoured(keys);
        Service service = stock.getServer().getBean(Service.class);
        if (service == null) {
            throw new IllegalStateException(
                    "Fairing's connector needs the bundle. Call bootstrap.addBundle(new FairingBundle()), or use Jetty's connector.");
        }
        if (!stock.getExecutor().equals(stock.getServer().getThreadPool())) {
            throw new IllegalStateException(
                    "Fairing's connector is for application connectors. Use Jetty's for the admin port.");
        }
        return new NettyConnector(
                stock,
                service,
                keys,
                limits,
                requireNonNull(partOf(stock, HttpConnectionFactory.class)),
                service.metrics().timer(connectionsMetric));
    }

    private static <T> @Nullable T partOf(ServerConnector stock, Class<T> type) {
        return stock.getContainedBeans(type).stream().findFirst().orElse(null);
    }

    private NettyConnector(
            ServerConnector stock,
            Service service,
            HttpConnectorFactory keys,
            ConnectorLimits limits,
            HttpConnectionFactory http,
            Timer connections) {
        super(stock.getServer(), null, stock.getScheduler(), stock.getByteBufferPool(), 0, 1, http);
        this.service = service;
        this.keys = keys;
        this.limits = limits;
        this.http = http;
        this.tls = partOf(stock, SslConnectionFactory.class);
        this.connections = connections;
        this.chain = service.chainOf(this, http.getHttpConfiguration());
        removeBean(getSelectorManager());
        setName(stock.getName());
        setPort(stock.getPort());
        setHost(stock.getHost());
        setReuseAddress(stock.getReuseAddress());
        setIdleTimeout(stock.getIdleTimeout());
        setAcceptQueueSize(stock.getAcceptQueueSize());
        AdmittedRequests.install(stock.getServer());
        LoggedServletRequests.install(stock.getServer());
    }

    /** Dropwizard's list of ports names the scheme after these. */
    @Override
    public List<String> getProtocols() {
        return tls == null ? super.getProtocols() : List.of("ssl", "http/1.1");
    }

    /** With none, Jetty would accept on its own selector. */
    @Override
    public int getAcceptors() {
        return 1;
    }

    /** Jetty calls this before the application has started, and more than once. */
    @Override
    public synchronized void open() throws IOException {
        if (port != null) {
            return;
        }
        AbstractServerFactory server = service.settings();
        Workers pool = server.isEnableVirtualThreads()
                ? Workers.virtual(server.getMaxThreads(), limits.maxQueuedRequests())
                : Workers.relay("dw-fairing", server.getMaxThreads(), limits.maxQueuedRequests());
        service.vitals().addWorkers(pool::busy, pool::queued, pool.limit());

        InetSocketAddress address =
                getHost() == null ? new InetSocketAddress(getPort()) : new InetSocketAddress(getHost(), getPort());
        workers = pool;
        port = new OpeningPort(address, getReuseAddress(), () -> bind(address, pool));
    }

    private HttpServer bind(InetSocketAddress address, Workers pool) throws IOException {
        HttpSettings settings = new HttpSettings("dw-fairing", address, pool)
                .eventLoops(keys.getSelectorThreads().orElse(HttpSettings.defaultEventLoops()))
                .limits(limits.with(keys))
                .backlog(getAcceptQueueSize())
                .reuseAddress(getReuseAddress())
                .dateHeader(keys.isUseDateHeader())
                .onConnectionClosed(nanos -> connections.update(nanos, TimeUnit.NANOSECONDS));
        if (tls != null) {
            settings.tls(tls.getSslContextFactory()::newSSLEngine);
        }
        return new HttpServer(
                settings, exchange -> requireNonNull(admission).handle((WireExchange) exchange), this::logRefusal);
    }

    private @Nullable HttpServer netty() {
        OpeningPort open = port;
        return open == null ? null : open.ifMade();
    }

    /** For a request that reached no lane. */
    private void logRefusal(FinishedExchange exchange) {
        if (getServer().getRequestLog() instanceof FastRequestLog log) {
            log.onFinished(exchange);
        }
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        admission = new Admission(this, service, chain, http);
        requireNonNull(port).require().start();
    }

    @Override
    public boolean isOpen() {
        return port != null;
    }

    /** As on Jetty, it is -1 before the port is opened and -2 after it is closed. */
    @Override
    public int getLocalPort() {
        HttpServer open = netty();
        return open != null ? open.address().getPort() : closed ? -2 : -1;
    }

    @Override
    public CompletableFuture<Void> shutdown() {
        HttpServer open = netty();
        Duration grace = Duration.ofMillis(getServer().getStopTimeout());
        if (getServer().getRequestLog() instanceof FastRequestLog log) {
            log.stopWaitingAfter(grace);
        }
        return open == null ? super.shutdown() : CompletableFuture.allOf(open.drain(grace), super.shutdown());
    }

    /** Jetty calls this when a shutdown begins, too. Netty stays until the connector stops. */
    @Override
    public void close() {
        HttpServer open = netty();
        if (open != null && isRunning()) {
            var unused = open.drain(Duration.ofMillis(getServer().getStopTimeout()));
        } else {
            release();
        }
    }

    @Override
    protected void doStop() throws Exception {
        release();
        super.doStop();
    }

    private synchronized void release() {
        HttpServer open = netty();
        if (open != null) {
            open.stop(Duration.ZERO);
            requireNonNull(workers).stop(WORKER_PATIENCE);
            closed = true;
        }
        port = null;
    }

    @Override
    public void track(EndPoint endPoint, boolean open) {
        if (open) {
            onEndPointOpened(endPoint);
        } else {
            onEndPointClosed(endPoint);
        }
    }
}
