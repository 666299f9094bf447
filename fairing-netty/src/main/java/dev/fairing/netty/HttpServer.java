package dev.fairing.netty;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.netty.workers.Workers;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** HTTP/1.1 on one port. It uses epoll where that loads, and NIO elsewhere. */
public final class HttpServer {
    /**
     * Where and how to serve.
     *
     * @param workers not stopped with the server, since several may share them
     */
    public record Settings(
            String name, InetSocketAddress address, int eventLoops, HttpLimits limits, Workers workers) {}

    private final EventLoopGroup group;
    private final Map<EventExecutor, Loop> loops = new HashMap<>();
    private final Channel listener;

    /**
     * Binds the port and starts to serve.
     *
     * @throws IOException naming the address, if it cannot be bound
     */
    public HttpServer(Settings settings, ExchangeHandler handler, ExchangeListener finished) throws IOException {
        boolean epoll = Epoll.isAvailable();
        group = new MultiThreadIoEventLoopGroup(
                settings.eventLoops,
                new DefaultThreadFactory(settings.name + "-loop"),
                epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
        group.forEach(executor -> loops.put(executor, new Loop(executor, settings, handler, finished)));
        ChannelFuture binding = new ServerBootstrap()
                .group(group)
                .channel(epoll ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
                // A client may shut its side down and still wait for the reply.
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        RequestDecoder decoder = new RequestDecoder(settings.limits);
                        channel.pipeline()
                                .addLast(
                                        decoder,
                                        new Connection(
                                                requireNonNull(loops.get(channel.eventLoop())), channel, decoder));
                    }
                })
                .bind(settings.address)
                .awaitUninterruptibly();
        if (!binding.isSuccess()) {
            stopLoops();
            throw new IOException(
                    "Cannot listen on " + settings.address.getHostString() + ":" + settings.address.getPort() + " ("
                            + binding.cause().getMessage() + ")",
                    binding.cause());
        }
        listener = binding.channel();
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) listener.localAddress();
    }

    /**
     * Stops accepting, closes idle connections and lets the requests that have begun finish. Those still running after
     * the grace period are cut off. When it returns, the listener has heard of every request.
     */
    public void stop(Duration grace) {
        listener.close().awaitUninterruptibly();
        CompletableFuture<?>[] drained =
                loops.values().stream().map(loop -> loop.drain(grace)).toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(drained).join();
        stopLoops();
    }

    private void stopLoops() {
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
