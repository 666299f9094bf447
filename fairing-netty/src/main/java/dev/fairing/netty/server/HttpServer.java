package dev.fairing.netty.server;

import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.netty.HttpLimits;
import dev.fairing.netty.Transport;
import dev.fairing.netty.http1.RequestDecoder;
import dev.fairing.netty.request.Loop;
import dev.fairing.netty.request.QueueMemory;
import dev.fairing.netty.request.Warnings;
import dev.fairing.shaded.io.netty.bootstrap.ServerBootstrap;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.channel.EventLoopGroup;
import dev.fairing.shaded.io.netty.util.concurrent.EventExecutor;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** HTTP/1.1 and HTTP/2 on one port. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class HttpServer {

    /** How much longer than it should a stop waits for an event loop. */
    private static final Duration STUCK_LOOP_PATIENCE = Duration.ofSeconds(5);

    private final EventLoopGroup group;
    private final Map<EventExecutor, Loop> loops = new HashMap<>();
    private final Port port;
    private @Nullable CompletableFuture<@Nullable Void> drained;

    /**
     * Binds the port. Connections wait there until {@link #start}.
     *
     * @throws IOException naming the address, if it cannot be bound
     */
    public HttpServer(HttpSettings settings, ExchangeHandler handler, ExchangeListener finished) throws IOException {
        group = Port.loopsFor(settings, settings.eventLoops, "-loop");
        Loop.Setup setup = new Loop.Setup(
                settings.workers,
                settings.receptions,
                settings.limits,
                settings.dateHeader,
                settings.keepAlive,
                settings.heirs);
        Warnings warnings = new Warnings();
        QueueMemory memory = new QueueMemory(settings.limits.maxQueuedBytes());
        group.forEach(executor -> loops.put(executor, new Loop(executor, setup, handler, finished, warnings, memory)));
        try {
            port = new Port(settings, group, new Acceptor(settings, loops), warnings);
        } catch (IOException e) {
            stopLoops();
            throw e;
        }
        group.execute(() -> RequestDecoder.rehearse(settings.limits));
    }

    public static IOException cannotListen(InetSocketAddress address, Throwable cause) {
        return new IOException(
                "Cannot listen on " + address.getHostString() + ":" + address.getPort() + " (" + cause.getMessage()
                        + ")",
                cause);
    }

    public HttpServer start() {
        accept(true);
        return this;
    }

    /** Pauses or resumes accepting. Connections that are open go on. */
    public void accept(boolean on) {
        port.accept(on);
    }

    /** Why some connections are not being served, if an event loop has been stuck for ten seconds. */
    public Optional<String> fault() {
        return loops.values().stream().flatMap(loop -> loop.fault().stream()).findFirst();
    }

    public InetSocketAddress address() {
        return port.address();
    }

    /**
     * Stops accepting, and serves each connection's last request. A connection that has none within a second is closed.
     * Requests that still run after the grace period get 503, or are cut off if their reply has begun.
     * When it returns, the listener has heard of every request.
     */
    public void stop(Duration grace) {
        drain(grace).join();
        stopLoops();
    }

    /** The part of {@link #stop} that waits for requests. Only the first call's grace period counts. */
    public synchronized CompletableFuture<@Nullable Void> drain(Duration grace) {
        if (drained == null) {
            port.close();
            drained = CompletableFuture.allOf(loops.values().stream()
                            .map(loop -> loop.drain(grace))
                            .toArray(CompletableFuture<?>[]::new))
                    .completeOnTimeout(null, grace.plus(STUCK_LOOP_PATIENCE).toMillis(), TimeUnit.MILLISECONDS);
        }
        return drained;
    }

    private void stopLoops() {
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(STUCK_LOOP_PATIENCE.toMillis());
    }

    /** Loads much of what a server will need, for a caller that has a thread to spare while it prepares something else. */
    public static void preload() {
        RequestDecoder.rehearse(new HttpLimits().fixed());
        EventLoopGroup loop = Transport.loops(1, "fairing-preload", true);
        // The socket is never bound.
        new ServerBootstrap()
                .group(loop)
                .channel(Transport.server())
                .childHandler(new ChannelInboundHandlerAdapter())
                .register()
                .awaitUninterruptibly();
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
