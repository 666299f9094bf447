package dev.fairing.dropwizard.connector;

import static java.util.Objects.requireNonNull;

import dev.fairing.dropwizard.bridge.JettyTakeover;
import dev.fairing.dropwizard.lanes.Service;
import dev.fairing.dropwizard.lanes.ServletChain;
import dev.fairing.dropwizard.metrics.PoolGauges;
import dev.fairing.dropwizard.requestlog.FastRequestLog;
import dev.fairing.netty.request.WireExchange;
import dev.fairing.netty.server.HttpServer;
import dev.fairing.netty.server.HttpSettings;
import dev.fairing.netty.workers.Workers;
import io.dropwizard.core.server.AbstractServerFactory;
import io.dropwizard.metrics.jetty12.InstrumentedQueuedThreadPool;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnector;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.VirtualThreads;
import org.jspecify.annotations.Nullable;

/** Netty in the place of a Jetty connector. It is a {@link ServerConnector} because Dropwizard casts to that. */
public final class NettyConnector extends ServerConnector implements JettyTakeover.Owner {

    private static final Duration WORKER_PATIENCE = Duration.ofSeconds(1);

    private final Service service;
    private final ConnectorKeys keys;
    private final HttpConnectionFactory http;
    private final Connections connections;
    private final @Nullable SslConnectionFactory tls;
    private final Supplier<ServletChain> chain;
    private volatile @Nullable OpeningPort port;
    private volatile @Nullable Workers workers;
    private volatile @Nullable Admission admission;
    private volatile @Nullable ServerSocketChannel given;
    private volatile @Nullable PortOptions openedWith;
    private volatile boolean closed;

    /** Takes its settings and parts from the connector that Dropwizard has built, which is never started. */
    public static NettyConnector inPlaceOf(ServerConnector stock, ConnectorKeys keys) {
        Service service = stock.getServer().getBean(Service.class);
        if (service == null) {
            throw new IllegalStateException(
                    "Fairing's connector needs the bundle. Call bootstrap.addBundle(new FairingBundle()), or use Jetty's connector.");
        }
        if (!stock.getExecutor().equals(stock.getServer().getThreadPool())) {
            throw new IllegalStateException(
                    "Fairing's connector is for application connectors. Use Jetty's for the admin port.");
        }
        return new NettyConnector(stock, service, keys, requireNonNull(partOf(stock, HttpConnectionFactory.class)));
    }

    private static <T> @Nullable T partOf(ServerConnector stock, Class<T> type) {
        return stock.getContainedBeans(type).stream().findFirst().orElse(null);
    }

    private NettyConnector(ServerConnector stock, Service service, ConnectorKeys keys, HttpConnectionFactory http) {
        super(stock.getServer(), null, stock.getScheduler(), stock.getByteBufferPool(), 0, 1, http);
        this.service = service;
        this.keys = keys;

        this.http = http;
        this.tls = partOf(stock, SslConnectionFactory.class);
        this.connections = new Connections(this, http, tls, service.metrics().timer(keys.connectionsMetric()));
        this.chain = service.chainOf(this, http.getHttpConfiguration());
        removeBean(getSelectorManager());
        // Jetty starts its pool of virtual threads only as a part of the selector.
        addBean(VirtualThreads.getVirtualThreadsExecutor(getExecutor()));
        setName(stock.getName());
        setPort(stock.getPort());
        setHost(stock.getHost());
        setReuseAddress(stock.getReuseAddress());
        setIdleTimeout(stock.getIdleTimeout());
        setAcceptQueueSize(stock.getAcceptQueueSize());
        setInheritChannel(stock.isInheritChannel());
        if (tls != null) {
            addBean(tls);
        }
    }

    /** Names at start-up whatever has been set or attached that Netty does not honour. */
    public void warnOfUnhonoured() {
        Unhonoured.warnOf(this, keys.jettys(), http, requireNonNull(openedWith));
    }

    /** Why some connections are not being served. */
    public Optional<String> fault() {
        return Optional.ofNullable(netty()).flatMap(HttpServer::fault);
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

        InetSocketAddress address =
                getHost() == null ? new InetSocketAddress(getPort()) : new InetSocketAddress(getHost(), getPort());
        if (given == null && isInheritChannel()) {
            inherit();
        }
        if (given == null) {
            OpeningPort.requireFree(address, this);
        }
        AbstractServerFactory server = service.settings();
        int maxQueued = keys.limits().maxQueuedRequests();
        Workers pool = server.isEnableVirtualThreads()
                ? Workers.virtual(server.getMaxThreads(), maxQueued)
                : Workers.relay(
                        "dw-fairing",
                        server.getMinThreads(),
                        server.getMaxThreads(),
                        maxQueued,
                        server.getIdleThreadTimeout().toJavaDuration());
        service.addWorkers(pool);
        workers = pool;
        PortOptions options = PortOptions.of(this, http.getHttpConfiguration());
        openedWith = options;
        port = new OpeningPort(getPort(), () -> bind(address, pool, options));
        getBeans(NetworkConnector.Listener.class).forEach(listener -> listener.onOpen(this));
    }

    private void inherit() throws IOException {
        if (System.inheritedChannel() instanceof ServerSocketChannel inherited) {
            given = inherited;
        } else {
            LOG.warn("The process has inherited no listening socket, so port {} is opened anew", getPort());
        }
    }

    @Override
    public synchronized void open(ServerSocketChannel bound) throws IOException {
        release();
        given = bound;
        open();
    }

    private HttpServer bind(InetSocketAddress address, Workers pool, PortOptions options) throws IOException {
        HttpSettings settings = options.applyTo(
                        new HttpSettings("dw-fairing", address, pool),
                        keys.limits().with(this, http.getHttpConfiguration()))
                .eventLoops(keys.jettys().getSelectorThreads().orElse(HttpSettings.defaultEventLoops()))
                .proxyProtocol(keys.jettys().isUseProxyProtocol())
                .http2(keys.http2())
                .connections(connections)
                .handOverTo(connections::handOver);
        if (given != null) {
            settings.acceptFrom(given);
        }
        if (tls != null) {
            settings.tls(tls.getSslContextFactory()::newSSLEngine);
        }
        return new HttpServer(
                settings,
                exchange -> requireNonNull(admission).handle((WireExchange) exchange),
                finished -> requireNonNull(admission).record(finished));
    }

    private @Nullable HttpServer netty() {
        OpeningPort open = port;
        return open == null ? null : open.ifMade();
    }

    @Override
    protected void doStart() throws Exception {
        Unhonoured.refuseOtherProtocols(this, http);
        super.doStart();
        // Jetty's gauges do not show virtual threads either.
        if (getExecutor() instanceof InstrumentedQueuedThreadPool pool
                && !service.settings().isEnableVirtualThreads()) {
            PoolGauges.include(
                    service.metrics(),
                    pool,
                    requireNonNull(workers),
                    keys.limits().maxQueuedRequests());
        }
        HttpServer server = requireNonNull(port).require();
        admission = new Admission(this, service, chain, http.getHttpConfiguration());
        server.accept(isAccepting());
    }

    /** Jetty's limits on connections call this. */
    @Override
    public void setAccepting(boolean accepting) {
        super.setAccepting(accepting);
        HttpServer open = admission == null ? null : netty();
        if (open != null) {
            open.accept(accepting);
        }
    }

    @Override
    public Collection<EndPoint> getConnectedEndPoints() {
        return Stream.concat(connections.endPoints(), super.getConnectedEndPoints().stream())
                .toList();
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
            getBeans(NetworkConnector.Listener.class).forEach(listener -> listener.onClose(this));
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
