package dev.fairing.tokens.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.core.exchange.Causes;
import dev.fairing.netty.Tls;
import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.bootstrap.ServerBootstrap;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelInitializer;
import dev.fairing.shaded.io.netty.channel.ChannelOption;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import dev.fairing.tokens.calls.Calls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The listening socket of a token server, and the connections that it has accepted. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class ServerPort implements AutoCloseable {
    /**
     * How to listen.
     *
     * @param secret empty for none
     * @param patience how long a client may stay silent while it owes something
     */
    public record Options(
            String host, int port, String secret, @Nullable Tls tls, int maxConnections, Duration patience) {}

    private final EventLoop loop;
    private final Duration deadline;
    private final Channel listener;
    private final int port;
    /** Only the service's loop touches it. */
    private final Map<Channel, ServerConnection> connections = new HashMap<>();

    /** The deadline is the time by which each of the calls has ended. */
    public ServerPort(EventLoop loop, Calls calls, Duration deadline, Options settings) {
        this.loop = loop;
        this.deadline = deadline;
        Tls tls = settings.tls;
        byte[] secret = settings.secret.isEmpty() ? null : settings.secret.getBytes(StandardCharsets.UTF_8);
        ChannelFuture bound = new ServerBootstrap()
                .group(loop)
                .channel(Transport.server())
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel socket) {
                        if (connections.size() >= settings.maxConnections) {
                            socket.close();
                            return;
                        }
                        if (tls != null) {
                            socket.pipeline().addLast(new SslHandler(Transport.serverEngine(tls)));
                        }
                        connections.put(socket, new ServerConnection(socket, calls, secret, settings.patience));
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
        Map<Channel, ServerConnection> open =
                loop.submit(() -> Map.copyOf(connections)).syncUninterruptibly().getNow();
        loop.execute(() -> open.values().forEach(ServerConnection::end));
        Future<?> cutOff = loop.schedule(
                () -> open.keySet().forEach(Transport::drop),
                deadline.plusSeconds(1).toMillis(),
                MILLISECONDS);
        open.keySet().forEach(socket -> socket.closeFuture().awaitUninterruptibly());
        cutOff.cancel(false);
    }
}
