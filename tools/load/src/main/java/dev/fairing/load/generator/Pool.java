package dev.fairing.load.generator;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fairing.netty.Transport;
import dev.fairing.reports.ToolException;
import dev.fairing.shaded.io.netty.bootstrap.Bootstrap;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelDuplexHandler;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelOption;
import dev.fairing.shaded.io.netty.channel.ChannelPromise;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One driver's connections. It replaces each that closes. Only the driver's event loop touches it. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Pool {
    /** Keeps a server that refuses or drops every connection from being hammered. */
    private static final long RETRY_MILLIS = 100;

    /** Completes when one connection is ready. */
    final CompletableFuture<Void> firstReady = new CompletableFuture<>();
    /** Completes when each connection has been tried once. */
    final CompletableFuture<Void> allTried = new CompletableFuture<>();

    private final EventLoop loop;
    private final Protocol protocol;
    private final Driver driver;
    private final long timeoutNanos;
    /** An entry for each free slot, the longest idle first, so that no connection meets the server's idle timeout. */
    private final Queue<Wire> free = new ArrayDeque<>();

    private int nextAddress;
    private int untried;
    private int open;
    private boolean closed;
    private @Nullable String lastFailure;

    Pool(EventLoop loop, Protocol protocol, Driver driver, long timeoutNanos) {
        this.loop = loop;
        this.protocol = protocol;
        this.driver = driver;
        this.timeoutNanos = timeoutNanos;
    }

    /** @param firstAddress counts the connections of the pools before this one, so that all addresses get as many */
    void open(int connections, int firstAddress) {
        untried = connections;
        nextAddress = firstAddress;
        for (int i = 0; i < connections; i++) {
            new Attempt(true).connect();
        }
    }

    @Nullable
    Wire take() {
        Wire wire = free.poll();
        while (wire != null && !wire.takesRequests()) {
            wire = free.poll();
        }
        return wire;
    }

    void release(Wire wire) {
        if (wire.takesRequests()) {
            free.add(wire);
        }
    }

    /** Why no connection is open, if the last attempt at one failed. */
    @Nullable
    String outage() {
        return open == 0 ? lastFailure : null;
    }

    void stopReconnecting() {
        closed = true;
    }

    /** One connection from its first packet to its last. It is first in the pipeline, where it counts the bytes. */
    private final class Attempt extends ChannelDuplexHandler implements Protocol.Greeter {
        private final boolean first;
        private boolean ready;
        private boolean used;
        private @Nullable String refusal;
        private @Nullable Future<?> deadline;

        Attempt(boolean first) {
            this.first = first;
        }

        void connect() {
            List<InetSocketAddress> addresses = protocol.addresses();
            ChannelFuture connecting = new Bootstrap()
                    .group(loop)
                    .channel(Transport.client())
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                    .handler(this)
                    .connect(addresses.get(Math.floorMod(nextAddress++, addresses.size())));
            if (connecting.cause() != null) {
                // With no file to be had, there is no channel to close either.
                refused(ToolException.reason(connecting.cause()));
                loop.execute(this::lost);
                return;
            }
            deadline = loop.schedule(() -> giveUp(connecting.channel(), "timed out"), timeoutNanos, NANOSECONDS);
            connecting.addListener(done -> {
                if (!done.isSuccess()) {
                    giveUp(connecting.channel(), ToolException.reason(done.cause()));
                }
            });
            // As a task, so that the handlers have had their say.
            connecting.channel().closeFuture().addListener(done -> loop.execute(this::lost));
        }

        private void giveUp(Channel channel, String cause) {
            refused(cause);
            channel.close();
        }

        @Override
        public void handlerAdded(ChannelHandlerContext context) {
            protocol.install(context.channel(), this);
        }

        @Override
        public void ready(Wire wire, int slots) {
            ready = true;
            open++;
            lastFailure = null;
            free.addAll(Collections.nCopies(slots, wire));
            firstReady.complete(null);
            tried();
            driver.pump();
        }

        @Override
        public void refused(String cause) {
            refusal = requireNonNullElse(refusal, cause);
        }

        private void tried() {
            if (deadline != null) {
                deadline.cancel(false);
            }
            if (first && --untried == 0) {
                allTried.complete(null);
            }
        }

        private void lost() {
            if (closed) {
                return;
            }
            if (ready) {
                open--;
            } else {
                lastFailure = requireNonNullElse(refusal, "closed during the handshake");
                tried();
                driver.couldNotConnect(lastFailure);
            }
            loop.schedule(this::replace, ready && used ? 0 : RETRY_MILLIS, MILLISECONDS);
        }

        private void replace() {
            if (!closed) {
                new Attempt(false).connect();
            }
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            driver.transferred(0, ((ByteBuf) bytes).readableBytes());
            context.fireChannelRead(bytes);
        }

        @Override
        public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
            used |= ready;
            driver.transferred(((ByteBuf) bytes).readableBytes(), 0);
            context.write(bytes, promise);
        }
    }
}
