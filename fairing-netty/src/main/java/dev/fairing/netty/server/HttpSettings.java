package dev.fairing.netty.server;

import dev.fairing.netty.HttpLimits;
import dev.fairing.netty.Peer;
import dev.fairing.netty.Tls;
import dev.fairing.netty.request.Reception;
import dev.fairing.netty.workers.Workers;
import dev.fairing.shaded.io.netty.channel.ChannelHandler;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Where and how an {@link HttpServer} serves. It must not be changed once a server has it. */
public final class HttpSettings {
    final String name;
    final InetSocketAddress address;
    final Workers workers;
    int eventLoops = defaultEventLoops();
    HttpLimits.Fixed limits = new HttpLimits().fixed();

    @Nullable
    Function<InetSocketAddress, SSLEngine> tls;

    @Nullable
    Function<Peer, ChannelHandler> heirs;

    @Nullable
    ServerSocketChannel bound;

    boolean noDelay = true;
    int receiveBuffer;
    int sendBuffer;
    boolean http2 = true;
    boolean keepAlive = true;
    Predicate<InetAddress> proxySenders = sender -> false;
    List<Reception> receptions = List.of();
    boolean reusePort;

    int backlog = NetUtil.SOMAXCONN;
    boolean reuseAddress = true;
    boolean dateHeader = true;
    ConnectionListener connections = new ConnectionListener() {};

    /**
     * Starts from the defaults.
     *
     * @param name what its threads are called
     * @param workers not stopped with the server, since several may share them
     */
    public HttpSettings(String name, InetSocketAddress address, Workers workers) {
        this.name = name;
        this.address = address;
        this.workers = workers;
    }

    /** Half of the cores, as the workers need the others, but two on two: one alone falls behind blocking routes. */
    public static int defaultEventLoops() {
        int cores = Runtime.getRuntime().availableProcessors();
        return Math.max(Math.min(cores, 2), cores / 2);
    }

    public HttpSettings eventLoops(int count) {
        eventLoops = count;
        return this;
    }

    public HttpSettings limits(HttpLimits limits) {
        this.limits = limits.fixed();
        return this;
    }

    public HttpSettings tls(Tls keys) {
        keys.watch();
        return tls(client -> keys.newEngine());
    }

    /** Speaks TLS, with a new engine for each client's address. */
    public HttpSettings tls(Function<InetSocketAddress, SSLEngine> engines) {
        tls = engines;
        return this;
    }

    /** How many connections the system holds until they are accepted. */
    public HttpSettings backlog(int connections) {
        backlog = connections;
        return this;
    }

    public HttpSettings reuseAddress(boolean reuse) {
        reuseAddress = reuse;
        return this;
    }

    /** Whether a reply without a Date gets one. */
    public HttpSettings dateHeader(boolean add) {
        dateHeader = add;
        return this;
    }

    /** Whether other processes may listen on the same port. */
    public HttpSettings reusePort(boolean reuse) {
        reusePort = reuse;
        return this;
    }

    /** The options of each accepted socket. A buffer size of 0 or less is left to the system. */
    public HttpSettings sockets(boolean tcpNoDelay, int receiveBufferSize, int sendBufferSize) {
        noDelay = tcpNoDelay;
        receiveBuffer = receiveBufferSize;
        sendBuffer = sendBufferSize;
        return this;
    }

    /** Accepts from a socket that is bound already, in the place of the address. That rules epoll out. */
    public HttpSettings acceptFrom(ServerSocketChannel socket) {
        bound = socket;
        return this;
    }

    public HttpSettings http2(boolean spoken) {
        http2 = spoken;
        return this;
    }

    /** Whether an HTTP/1.1 connection may carry more than one request. */
    public HttpSettings keepAlive(boolean allowed) {
        keepAlive = allowed;
        return this;
    }

    /** Whether a connection may start with a PROXY header, whose addresses are then believed. */
    public HttpSettings proxyProtocol(boolean read) {
        return proxyProtocolFrom(sender -> read);
    }

    /** The same for connections from some addresses. From any other, a PROXY header is a malformed request. */
    public HttpSettings proxyProtocolFrom(Predicate<InetAddress> senders) {
        proxySenders = senders;
        return this;
    }

    /** The steps that see each request before the handler, in their order. */
    public HttpSettings receptions(List<Reception> steps) {
        receptions = List.copyOf(steps);
        return this;
    }

    /**
     * Leaves unusual HTTP/1.1 requests to another server: those that this one would refuse as malformed or too large, or
     * that parsers read in different ways, and those that ask for a WebSocket. When such a request's turn comes, a new
     * handler gets its connection for good, and reads every byte from the start of that request.
     */
    public HttpSettings handOverTo(Function<Peer, ChannelHandler> handlers) {
        heirs = handlers;
        return this;
    }

    public HttpSettings connections(ConnectionListener listener) {
        connections = listener;
        return this;
    }
}
