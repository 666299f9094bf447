package dev.fairing.netty.server;

import dev.fairing.netty.SturdyLoops;
import dev.fairing.netty.Transport;
import dev.fairing.netty.request.Warnings;
import dev.fairing.shaded.io.netty.bootstrap.ServerBootstrap;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelFactory;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelHandler;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.channel.ChannelOption;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.channel.ServerChannel;
import dev.fairing.shaded.io.netty.channel.nio.NioIoHandler;
import dev.fairing.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.TimeUnit;

/**
 * The listening socket of a server. It has a thread of its own, so that no connection waits in the system's queue behind
 * the work of a busy event loop. Closing the socket would reset those that do.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Port extends ChannelInboundHandlerAdapter {
    private static final int MAX_LAST_TURNS = 100;

    private final HttpSettings settings;
    private final Warnings warnings;
    private final EventLoopGroup thread;
    private final Channel socket;
    private final InetSocketAddress address;
    private volatile boolean accepting;
    private long accepted;

    /** @throws IOException naming the address, if it cannot be bound */
    Port(HttpSettings settings, EventLoopGroup loops, ChannelHandler acceptor, Warnings warnings) throws IOException {
        this.settings = settings;
        this.warnings = warnings;
        this.thread = loopsFor(settings, 1, "-accept");
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(thread, loops)
                .option(ChannelOption.AUTO_READ, false)
                .handler(this)
                // A client may shut its side down and still wait for the reply.
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childOption(ChannelOption.TCP_NODELAY, settings.noDelay)
                .childOption(ChannelOption.SO_RCVBUF, settings.receiveBuffer > 0 ? settings.receiveBuffer : null)
                .childOption(ChannelOption.SO_SNDBUF, settings.sendBuffer > 0 ? settings.sendBuffer : null)
                .childHandler(acceptor);
        ChannelFuture opening = open(bootstrap, settings).awaitUninterruptibly();
        if (!opening.isSuccess()) {
            stopThread();
            throw HttpServer.cannotListen(settings.address, opening.cause());
        }
        socket = opening.channel();
        address = (InetSocketAddress) socket.localAddress();
        // Netty stops accepting after a failure, and needs memory to arrange for going on.
        SturdyLoops.repeat(socket.eventLoop(), 1000, this::apply);
    }

    /** Event loops that can serve the sockets of such a port. */
    static EventLoopGroup loopsFor(HttpSettings settings, int count, String suffix) {
        return settings.bound == null
                ? Transport.lendingLoops(count, settings.name + suffix)
                : new SturdyLoops(count, settings.name + suffix, false, NioIoHandler.newFactory());
    }

    private static ChannelFuture open(ServerBootstrap bootstrap, HttpSettings settings) {
        ServerSocketChannel bound = settings.bound;
        if (bound != null) {
            ChannelFactory<ServerChannel> adopting = () -> new NioServerSocketChannel(bound);
            return bootstrap.channelFactory(adopting).register();
        }
        if (settings.reusePort) {
            bootstrap.option(Transport.reusePort(), true);
        }
        return bootstrap
                .channel(Transport.server())
                .option(ChannelOption.SO_BACKLOG, settings.backlog)
                .option(ChannelOption.SO_REUSEADDR, settings.reuseAddress)
                .bind(settings.address);
    }

    InetSocketAddress address() {
        return address;
    }

    /** While it is off, new connections wait in the system's queue. */
    void accept(boolean on) {
        accepting = on;
        if (socket.eventLoop().inEventLoop()) {
            apply();
        } else if (socket.isOpen()) {
            socket.eventLoop().execute(this::apply);
        }
    }

    private void apply() {
        if (socket.isOpen()) {
            socket.config().setAutoRead(accepting);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        Channel connection = (Channel) message;
        accepted++;
        if (settings.connections.accepted(connection)) {
            context.fireChannelRead(connection);
        } else {
            connection.unsafe().closeForcibly();
        }
    }

    /** Accepting pauses for up to a second after each failure, so this cannot become a busy loop. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (String.valueOf(cause.getMessage()).contains("Too many open files")) {
            warnings.warn(Warnings.Kind.OPEN_FILES, "port " + address.getPort());
            context.channel().config().setAutoRead(false);
        } else {
            context.fireExceptionCaught(cause);
        }
    }

    /** Returns once the socket is closed, and every connection that it accepted has been given to its loop. */
    void close() {
        socket.eventLoop().execute(() -> closeWhenQuiet(-1, MAX_LAST_TURNS));
        socket.closeFuture().awaitUninterruptibly();
        stopThread();
    }

    /** Waits for a turn in which nothing was accepted. A scheduled task runs right after the next turn's accepts. */
    private void closeWhenQuiet(long before, int turnsLeft) {
        long now = accepted;
        if (now == before || turnsLeft == 0) {
            socket.close();
        } else {
            socket.eventLoop().schedule(() -> closeWhenQuiet(now, turnsLeft - 1), 0, TimeUnit.NANOSECONDS);
        }
    }

    private void stopThread() {
        thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
