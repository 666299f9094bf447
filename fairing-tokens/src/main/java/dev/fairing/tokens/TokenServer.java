package dev.fairing.tokens;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.core.exchange.Causes;
import dev.fairing.netty.Tls;
import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.bootstrap.ServerBootstrap;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelInitializer;
import dev.fairing.shaded.io.netty.channel.ChannelOption;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;

/** Serves a {@link TokenService} over TCP, in the protocol of tokens.proto. Close it before the service. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class TokenServer implements AutoCloseable {
    /** The port of a server, and of an address that names none. */
    public static final int DEFAULT_PORT = 8088;

    private final TokenService service;
    private final Channel listener;
    private final int port;
    /** Only the service's loop touches it. */
    private final Map<Channel, ServerConnection> connections = new HashMap<>();

    /** Starts from port 8088 on loopback. */
    public static TokenServerBuilder builder(TokenService service) {
        return new TokenServerBuilder(service);
    }

    TokenServer(TokenServerBuilder settings) {
        service = settings.service;
        Tls tls = settings.tls;
        byte[] secret = settings.secret;
        int maxConnections = settings.maxConnections;
        Duration patience = settings.patience;
        ChannelFuture bound = new ServerBootstrap()
                .group(service.loop)
                .channel(Transport.server())
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel socket) {
                        if (connections.size() >= maxConnections) {
                            socket.close();
                            return;
                        }
                        if (tls != null) {
                            socket.pipeline().addLast(new SslHandler(Transport.serverEngine(tls)));
                        }
                        connections.put(socket, new ServerConnection(socket, service.calls, secret, patience));
                        socket.closeFuture().addListener(closed -> connections.remove(socket));
                    }
                })
                .bind(new InetSocketAddress(settings.host, settings.port))
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new UncheckedIOException(
                    "Cannot listen on " + settings.host + ":" + settings.port + ": "
                            + Causes.rootMessage(bound.cause()),
                    new IOException(bound.cause()));
        }
        listener = bound.channel();
        port = ((InetSocketAddress) listener.localAddress()).getPort();
    }

    /** The port, which the system has chosen if 0 was asked for. */
    public int port() {
        return port;
    }

    /** Stops accepting and reading, answers the requests that it has read, and closes every connection. */
    @Override
    public synchronized void close() {
        if (!listener.isOpen()) {
            return;
        }
        listener.close().awaitUninterruptibly();
        Map<Channel, ServerConnection> open = service.loop
                .submit(() -> Map.copyOf(connections))
                .syncUninterruptibly()
                .getNow();
        service.loop.execute(() -> open.values().forEach(ServerConnection::end));
        Future<?> cutOff = service.loop.schedule(
                () -> open.keySet().forEach(Transport::drop),
                service.deadline.plusSeconds(1).toMillis(),
                MILLISECONDS);
        open.keySet().forEach(socket -> socket.closeFuture().awaitUninterruptibly());
        cutOff.cancel(false);
    }
}
