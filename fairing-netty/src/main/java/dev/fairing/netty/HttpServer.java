package dev.fairing.netty;

import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.shaded.io.netty.bootstrap.ServerBootstrap;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.channel.ChannelOption;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** HTTP/1.1 and HTTP/2 on one port. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class HttpServer {

    private final EventLoopGroup group;
    private final Map<EventExecutor, Loop> loops = new HashMap<>();
    private final Channel listener;
    private final InetSocketAddress address;
    private @Nullable CompletableFuture<@Nullable Void> drained;

    /**
     * Binds the port. Connections wait there until {@link #start}.
     *
     * @throws IOException naming the address, if it cannot be bound
     */
    public HttpServer(HttpSettings settings, ExchangeHandler handler, ExchangeListener finished) throws IOException {
        group = Transport.loops(settings.eventLoops, settings.name + "-loop", false);
        Warnings warnings = new Warnings();
        group.forEach(executor -> loops.put(executor, new Loop(executor, settings, handler, finished, warnings)));
        ChannelFuture binding = new ServerBootstrap()
                .group(group)
                .channel(Transport.server())
                .option(ChannelOption.AUTO_READ, false)
                .option(ChannelOption.SO_BACKLOG, settings.backlog)
                .option(ChannelOption.SO_REUSEADDR, settings.reuseAddress)
                // A client may shut its side down and still wait for the reply.
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new Acceptor(settings, loops))
                .bind(settings.address)
                .awaitUninterruptibly();
        if (!binding.isSuccess()) {
            stopLoops();
            throw cannotListen(settings.address, binding.cause());
        }
        listener = binding.channel();
        address = (InetSocketAddress) listener.localAddress();
        listener.eventLoop().execute(() -> RequestDecoder.rehearse(settings.limits));
        // Netty stops accepting for a second after each failure, so this cannot become a busy loop.
        listener.pipeline().addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
                if (String.valueOf(cause.getMessage()).contains("Too many open files")) {
                    warnings.warn(Warnings.Kind.OPEN_FILES, "port " + address().getPort());
                } else {
                    context.fireExceptionCaught(cause);
                }
            }
        });
    }

    public static IOException cannotListen(InetSocketAddress address, Throwable cause) {
        return new IOException(
                "Cannot listen on " + address.getHostString() + ":" + address.getPort() + " (" + cause.getMessage()
                        + ")",
                cause);
    }

    public HttpServer start() {
        listener.config().setAutoRead(true);
        return this;
    }

    public InetSocketAddress address() {
        return address;
    }

    /**
     * Stops accepting, closes idle connections and lets the requests that have begun finish. Those still running after
     * the grace period are cut off. When it returns, the listener has heard of every request.
     */
    public void stop(Duration grace) {
        drain(grace).join();
        stopLoops();
    }

    /** The part of {@link #stop} that waits for requests. Only the first call's grace period counts. */
    public synchronized CompletableFuture<@Nullable Void> drain(Duration grace) {
        if (drained == null) {
            listener.close().awaitUninterruptibly();
            drained = CompletableFuture.allOf(
                    loops.values().stream().map(loop -> loop.drain(grace)).toArray(CompletableFuture<?>[]::new));
        }
        return drained;
    }

    private void stopLoops() {
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
