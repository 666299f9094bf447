package dev.fairing.netty;

import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.RequestBodyException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One HTTP/1.1 connection: it serves its requests one at a time and in order, reads only as fast as they are consumed,
 * and decides when to close. Everything here runs on its event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Connection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(2);

    final Loop loop;
    final Channel channel;
    final String remoteAddress;
    final InetSocketAddress localAddress;

    private final RequestDecoder decoder;

    /** Pipelined requests. Reading stops while there are any, so one read's worth bounds them. */
    private final Queue<NettyExchange> waiting = new ArrayDeque<>(0);

    private @Nullable NettyExchange current;

    /** The body that the decoder is in, whose exchange may not have begun or may have ended. */
    private @Nullable BodyInput receiving;

    private long lastProgress = System.nanoTime();
    private boolean reading = true;
    private boolean inputEnded;
    private boolean closing;

    Connection(Loop loop, Channel channel, RequestDecoder decoder) {
        this.loop = loop;
        this.channel = channel;
        this.decoder = decoder;
        this.remoteAddress = channel.remoteAddress() instanceof InetSocketAddress peer
                ? NetUtil.toAddressString(peer.getAddress())
                : "-";
        this.localAddress = (InetSocketAddress) channel.localAddress();
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        loop.add(this);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest request && !closing) {
            accept(decoder.headOf(request));
        }
        if (message instanceof HttpContent content) {
            try {
                receive(content);
            } finally {
                content.release();
            }
        }
    }

    private void accept(RequestHead head) {
        NettyExchange exchange = new NettyExchange(this, head, decoder.startNanos(), decoder.headBytes());
        receiving = exchange.input;
        if (current == null && waiting.isEmpty()) {
            begin(exchange);
        } else {
            waiting.add(exchange);
            updateReading();
        }
    }

    private void begin(NettyExchange exchange) {
        current = exchange;
        RequestHead.Refusal refusal = exchange.request.refusal;
        if (refusal != null) {
            ErrorReplies.send(exchange, refusal.status(), refusal.message());
            return;
        }
        try {
            loop.handler.handle(exchange);
        } catch (RuntimeException | Error failure) {
            ErrorReplies.send(exchange, 500, ErrorReplies.logUnexpected(LOG, failure));
        }
    }

    private void receive(HttpContent content) {
        BodyInput body = receiving;
        if (body == null || closing) {
            return;
        }
        progress(System.nanoTime());
        if (content.decoderResult().isFailure()) {
            failBody(400, "The chunks of the request body are malformed");
            return;
        }
        boolean last = content instanceof LastHttpContent;
        receiving = last ? null : body;
        if (!body.append(content.content(), last)) {
            closeGently();
        } else if (last) {
            closeIfIdle();
        }
        updateReading();
    }

    private void failBody(int status, String message) {
        BodyInput body = receiving;
        receiving = null;
        if (body != null) {
            inputEnded = true;
            body.fail(new RequestBodyException(status, message));
        }
        closeIfIdle();
    }

    void updateReading() {
        boolean wanted = closing || (waiting.isEmpty() && (receiving == null || !receiving.isFull()));
        if (wanted != reading) {
            reading = wanted;
            progress(System.nanoTime());
            channel.config().setAutoRead(wanted);
        }
    }

    void progress(long now) {
        lastProgress = now;
    }

    /** Whether a reply that starts now may promise that the connection stays open. */
    boolean staysOpen() {
        return !waiting.isEmpty() || !(inputEnded || loop.draining());
    }

    /** The current exchange has ended, and its last byte has been written or never will be. */
    void finished(boolean reusable, long now) {
        current = null;
        progress(now);
        if (!reusable || !channel.isActive()) {
            closeGently();
        } else if (!waiting.isEmpty()) {
            // Not by a direct call, which would nest once for each pipelined request.
            loop.executor.execute(this::next);
        } else {
            updateReading();
            closeIfIdle();
        }
    }

    private void next() {
        NettyExchange exchange = waiting.poll();
        if (exchange != null) {
            begin(exchange);
            updateReading();
        }
    }

    /** Closes a connection that has no request and will get, or should get, no more. */
    void closeIfIdle() {
        if (current == null && waiting.isEmpty() && !closing) {
            if (inputEnded || (loop.draining() && receiving != null)) {
                closeGently();
            } else if (loop.draining() && !decoder.inHead()) {
                channel.close();
            }
        }
    }

    /** Closing with input unread would reset the connection, and could destroy the reply on its way (RFC 9112, 9.6). */
    private void closeGently() {
        closing = true;
        dropWaiting();
        progress(System.nanoTime());
        if (!channel.isActive()) {
            leaveIfDone();
        } else if (((DuplexChannel) channel).isInputShutdown()) {
            channel.close();
        } else {
            updateReading();
            ((DuplexChannel) channel).shutdownOutput();
        }
    }

    /** Applies the timeouts. A resource may take as long as it likes; only the client is timed. */
    void expire(long now) {
        boolean silent = now - lastProgress > loop.idleTimeoutNanos;
        if (closing) {
            if (now - lastProgress > LINGER_NANOS) {
                channel.close();
            }
        } else if (current == null && waiting.isEmpty() && decoder.inHead()) {
            if (silent && now - decoder.startNanos() > loop.idleTimeoutNanos) {
                accept(decoder.timedOut());
            }
        } else if (silent && (current == null || current.reply.isWriting() || (inputEnded && current.isSuspended()))) {
            channel.close();
        } else if (silent && reading && receiving != null && !receiving.awaitsContinue()) {
            failBody(408, "The request body took too long to arrive");
        }
    }

    /** See {@link WireExchange#surrenderTo}. */
    boolean surrenderTo(ChannelHandler heir) {
        if (!waiting.isEmpty() || decoder.inHead() || closing || inputEnded) {
            return false;
        }
        current = null;
        closing = true;
        updateReading();
        channel.pipeline().replace(this, null, heir).remove(decoder);
        loop.remove(this);
        return true;
    }

    /** The grace period of a stop is over. */
    void cutOff() {
        channel.close();
        dropWaiting();
        if (current != null) {
            current.disconnected();
            current.reply.giveUp(503);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded = true;
            if (closing) {
                channel.close();
            } else {
                failBody(400, "The request body ended early");
            }
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        closing = true;
        failBody(400, "The connection was lost before the request body ended");
        dropWaiting();
        if (current != null) {
            current.disconnected();
        }
        leaveIfDone();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException)) {
            LOG.error("Closing the connection from {}", remoteAddress, cause);
        }
        channel.close();
    }

    private void dropWaiting() {
        for (NettyExchange unserved = waiting.poll(); unserved != null; unserved = waiting.poll()) {
            unserved.reportUnserved();
        }
    }

    private void leaveIfDone() {
        if (current == null) {
            loop.remove(this);
        }
    }
}
