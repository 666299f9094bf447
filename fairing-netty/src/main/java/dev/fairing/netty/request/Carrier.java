package dev.fairing.netty.request;

import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.Peer;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.channel.socket.DuplexChannel;
import dev.fairing.shaded.io.netty.handler.codec.DecoderException;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Exception;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2FrameStreamException;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What carries one exchange at a time: an HTTP/1.1 connection, or a stream of an HTTP/2 one. It reads only as fast as
 * the body is consumed, and times the client. Everything here runs on its event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public abstract class Carrier extends ChannelInboundHandlerAdapter implements Loop.Member {
    private static final Logger LOG = LoggerFactory.getLogger(Carrier.class);
    private static final byte[] NO_BODY = {};

    public final Loop loop;
    public final Peer peer;
    /** The socket or the stream. */
    public final Channel channel;

    @Nullable
    public NettyExchange current;
    /** The body that is arriving, whose exchange may not have begun or may have ended. */
    @Nullable
    public BodyInput receiving;

    /** When a request last ended, or the client last took some of a reply. */
    public long lastProgress = System.nanoTime();

    private long bodyDeadline;
    private boolean reading = true;

    public Carrier(Loop loop, Peer peer, Channel channel) {
        this.loop = loop;
        this.peer = peer;
        this.channel = channel;
    }

    protected abstract ReplyOutput outputFor(NettyExchange exchange);

    protected abstract boolean wantsToRead();

    /** Whether the bytes of a reply go to the socket as they are, with no frames and no TLS. */
    protected abstract boolean isPlainSocket();

    /** The last byte of the current reply has been written or never will be, and its handler is still at work. */
    protected abstract void replyOut(boolean reusable);

    /** The current request is over. */
    protected abstract void requestOver(boolean reusable, long now);

    /** How much of a body of this length may arrive and be held although nothing reads it. */
    protected abstract int unaskedBytes(long bodyLength);

    /** Fails the body that is arriving, if one is. */
    protected abstract void failBody(int status, String message);

    /** The exchange of a request whose head has arrived. It is refused if waiting requests hold too much memory. */
    protected final NettyExchange admit(RequestHead head, long startNanos, int headBytes) {
        peer.requests++;
        if (head.refusal == null && loop.memory.isFull()) {
            refuseForMemory(head);
        }
        NettyExchange exchange = new NettyExchange(this, head, startNanos, headBytes);
        receiving = exchange.input;
        if (receiving != null) {
            restartBodyClock();
            updateReading();
        }
        return exchange;
    }

    final void refuseForMemory(RequestHead head) {
        loop.warnings.warn(Warnings.Kind.MEMORY, loop.limits.maxQueuedBytes() + " bytes");
        head.refuse(503, NettyExchange.OVERLOADED);
    }

    protected final void begin(NettyExchange exchange) {
        current = exchange;
        try {
            ResponseHead answer = loop.receptions.isEmpty() ? null : exchange.receive(loop.receptions);
            RequestHead.Refusal refusal = exchange.request.refusal;
            if (refusal != null) {
                ErrorReplies.send(exchange, refusal.status(), refusal.message());
            } else if (answer != null || exchange.request.asksAboutServer()) {
                exchange.send(answer != null ? answer : ResponseHead.of(200), NO_BODY, 0);
            } else {
                loop.handler.handle(exchange);
            }
        } catch (RuntimeException | Error failure) {
            exchange.fail(failure);
        }
    }

    /** Returns false once too much of a body that nobody wants has been discarded. */
    protected final boolean receive(BodyInput body, ByteBuf bytes, boolean last) {
        long now = System.nanoTime();
        long rate = loop.limits.minBodyRate();
        long allowed = loop.limits.bodyNanos();
        bodyDeadline = now
                + (rate == 0
                        ? allowed
                        : Math.min(
                                allowed, bodyDeadline - now + TimeUnit.SECONDS.toNanos(bytes.readableBytes()) / rate));
        receiving = last ? null : body;
        return body.append(bytes, last);
    }

    /** The client is not to blame for the time in which the server has not asked for the body, or not read it. */
    final void restartBodyClock() {
        bodyDeadline = System.nanoTime() + loop.limits.bodyNanos();
    }

    protected final void updateReading() {
        boolean wanted = wantsToRead();
        // Once the input has ended, epoll no longer knows the socket and would refuse to watch it.
        if (wanted != reading && !(channel instanceof DuplexChannel socket && socket.isInputShutdown())) {
            reading = wanted;
            restartBodyClock();
            channel.config().setAutoRead(wanted);
        }
    }

    /** Applies the timeouts of an exchange. A resource may take as long as it likes; only the client is timed. */
    protected final void expireExchange(long now) {
        if (current != null && current.isLost()) {
            drop();
        } else if (current != null && current.reply.isWriting() && now - lastProgress > loop.limits.writeNanos()) {
            loop.warnings.warn(Warnings.Kind.STALLED_READER, peer.remoteAddress());
            close();
        } else if (reading && receiving != null && !receiving.awaitsContinue() && now - bodyDeadline > 0) {
            failBody(408, "The request body took too long to arrive");
        }
    }

    /** Closes without waiting for the client to read anything. */
    protected abstract void close();

    @Override
    public void stop() {
        if (current != null) {
            current.stopping();
        }
    }

    @Override
    public void cutOff() {
        if (current == null || !current.cutOff(503, "The server is stopping")) {
            drop();
        }
    }

    @Override
    public void drop() {
        close();
        if (current != null) {
            current.giveUp();
        }
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Throwable root = cause instanceof DecoderException && cause.getCause() != null ? cause.getCause() : cause;
        failed(root);
        if (!(root instanceof IOException
                || root instanceof Http2Exception
                || root instanceof Http2FrameStreamException)) {
            LOG.error("Closing the connection from {}", peer.remoteAddress(), cause);
        }
    }

    protected void failed(Throwable cause) {
        close();
    }
}
