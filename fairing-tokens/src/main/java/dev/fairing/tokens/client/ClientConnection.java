package dev.fairing.tokens.client;

import dev.fairing.core.exchange.Causes;
import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.bootstrap.Bootstrap;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.ByteBufAllocator;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInitializer;
import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.shaded.io.netty.handler.ssl.SslContext;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.calls.Call;
import dev.fairing.tokens.calls.Watchdog;
import dev.fairing.tokens.stock.Answer;
import dev.fairing.tokens.wire.Frames;
import dev.fairing.tokens.wire.Messages;
import dev.fairing.tokens.wire.Proto.Request;
import dev.fairing.tokens.wire.Proto.Response;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A client's connection to one server, from its first packet to its last. Only the event loop touches it. */
@SuppressWarnings("FutureReturnValueIgnored")
final class ClientConnection extends SimpleChannelInboundHandler<Response> {
    /** The secret is empty if there is none. A server that owes replies may be silent for so long. */
    record Options(String secret, @Nullable SslContext tls, Duration silence) {}

    interface Listener {
        /** It has room for requests. */
        void ready();

        void answered(Call call, Answer result);

        /** The last that is heard of it. */
        void lost(Collection<Call> unanswered, String why);
    }

    private final EventLoop loop;
    private final InetSocketAddress server;
    private final Listener listener;
    private final Watchdog watchdog;
    private final Queue<Call> sent = new ArrayDeque<>();
    private final Channel channel;
    private String secret;
    private boolean ready;
    private boolean closed;

    ClientConnection(EventLoop loop, InetSocketAddress server, Options options, Listener listener) {
        this.loop = loop;
        this.server = server;
        this.listener = listener;
        secret = options.secret;
        watchdog = new Watchdog(
                loop,
                options.silence,
                () -> !ready || !sent.isEmpty(),
                () -> close("it has been silent for " + options.silence.toMillis() + " ms"));
        watchdog.reset();
        SslHandler tls = options.tls == null
                ? null
                : options.tls.newHandler(ByteBufAllocator.DEFAULT, server.getHostString(), server.getPort());
        ChannelFuture connecting = new Bootstrap()
                .group(loop)
                .channel(Transport.client())
                .handler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel socket) {
                        if (tls != null) {
                            socket.pipeline().addLast(tls);
                        }
                        socket.pipeline().addLast(new Frames(Response.parser()), ClientConnection.this);
                    }
                })
                .connect(server);
        channel = connecting.channel();
        // As tasks, since a failure may come before this constructor returns.
        connecting.addListener(done -> loop.execute(() -> {
            if (tls != null && done.isSuccess()) {
                tls.handshakeFuture().addListener(secured -> opened(secured.cause()));
            } else {
                opened(done.cause());
            }
        }));
    }

    private void opened(@Nullable Throwable failure) {
        if (failure != null) {
            close(Causes.rootMessage(failure));
        } else if (!closed) {
            ready = true;
            listener.ready();
        }
    }

    /** Takes as many as the server will read at once. */
    void sendFrom(Queue<Call> waiting) {
        if (!ready || waiting.isEmpty()) {
            return;
        }
        if (sent.isEmpty()) {
            watchdog.reset();
        }
        ByteBuf out = channel.alloc().ioBuffer();
        while (!waiting.isEmpty() && sent.size() < Frames.MAX_IN_FLIGHT) {
            Call call = waiting.remove();
            if (!call.done) {
                Request.Builder message = Messages.write(call.request).setSecret(secret);
                Frames.write(message.build(), out);
                secret = "";
                call.sent = true;
                call.refusal = null;
                sent.add(call);
            }
        }
        channel.writeAndFlush(out, channel.voidPromise());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Response message) {
        Call call = sent.peek();
        if (call == null || !call.request.id().equals(message.getId())) {
            close("it sent a reply to no request"
                    + (message.getMessage().isEmpty() ? "" : ": " + message.getMessage()));
            return;
        }
        Answer result = Messages.read(sent.remove().request, message);
        listener.answered(call, result);
        // The server reads nothing after a wrong secret.
        while (result.outcome() == Outcome.DENIED && !sent.isEmpty()) {
            sent.remove().fail(Outcome.DENIED, result.message());
        }
        if (result.outcome() == Outcome.DENIED) {
            close(result.message());
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (ready && !closed) {
            watchdog.reset();
            listener.ready();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        close("it closed the connection");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        close(Causes.rootMessage(cause));
    }

    private void close(String why) {
        if (!closed && !loop.isShuttingDown()) {
            closed = true;
            watchdog.stop();
            List<Call> unanswered = List.copyOf(sent);
            sent.clear();
            listener.lost(
                    unanswered,
                    (ready ? "Lost" : "Cannot reach") + " the server at " + server.getHostString() + ":"
                            + server.getPort() + ": " + why);
            if (channel.isOpen()) {
                channel.close();
            }
        }
    }
}
