package dev.fairing.netty.http1;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.netty.Peer;
import dev.fairing.netty.Transport;
import dev.fairing.netty.http2.Http2Connection;
import dev.fairing.netty.request.BodyInput;
import dev.fairing.netty.request.Carrier;
import dev.fairing.netty.request.Loop;
import dev.fairing.netty.request.NettyExchange;
import dev.fairing.netty.request.ReplyOutput;
import dev.fairing.netty.request.RequestHead;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelPipeline;
import dev.fairing.shaded.io.netty.channel.socket.ChannelInputShutdownEvent;
import dev.fairing.shaded.io.netty.channel.socket.DuplexChannel;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpContent;
import dev.fairing.shaded.io.netty.handler.codec.http.LastHttpContent;
import dev.fairing.shaded.io.netty.handler.ssl.SslCloseCompletionEvent;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/** One HTTP/1.1 connection: it serves its requests one at a time and in order, and decides when to close. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Http1Connection extends Carrier {
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final RequestDecoder decoder;
    private final boolean admitted;
    /** Pipelined requests. Reading stops while there are any. */
    private final Queue<NettyExchange> waiting = new ArrayDeque<>(0);

    /** No further request will be taken. */
    private boolean inputEnded;

    private boolean outputEnded;
    private boolean closing;

    /** An unusual request is next after those that wait, so the connection will go to another handler. */
    private boolean handingOver;

    /** @param admitted false if the server has all the connections that it may have */
    public Http1Connection(Loop loop, Peer peer, RequestDecoder decoder, boolean admitted) {
        super(loop, peer, peer.socket());
        this.decoder = decoder;
        this.admitted = admitted;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        loop.add(this);
    }

    @Override
    protected ReplyOutput outputFor(NettyExchange exchange) {
        return new Http1Output(this, exchange);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {

        if (message instanceof RequestHead head) {
            if (!closing && !inputEnded) {
                accept(head);
            }
        } else if (message instanceof RequestDecoder.Unusual) {
            handingOver = !closing && !inputEnded;
            updateReading();
            closeIfIdle();
        } else if (message instanceof HttpContent content) {
            try {
                receive(content);
            } finally {
                content.release();
            }
        }
    }

    private void accept(RequestHead head) {
        if (!admitted) {
            head.refuse(503, "The server has too many connections");
        } else if (current != null && waiting.size() >= loop.limits.maxPipelinedRequests()) {
            head.refuse(429, "Too many requests are pipelined on this connection");
        }
        NettyExchange exchange = admit(head, decoder.startNanos(), decoder.headBytes());
        inputEnded = head.refusal != null;
        if (current == null && waiting.isEmpty()) {
            begin(exchange);
        } else {
            waiting.add(exchange);
            updateReading();
        }
    }

    private void receive(HttpContent content) {
        BodyInput body = receiving;
        if (body == null || closing) {
            return;
        }
        if (content.decoderResult().isFailure()) {
            failBody(400, "The chunks of the request body are malformed");
            return;
        }
        boolean last = content instanceof LastHttpContent;
        if (content instanceof LastHttpContent end && !end.trailingHeaders().isEmpty()) {
            body.trailers = end.trailingHeaders().entries();
        }
        if (!receive(body, content.content(), last)) {
            closeGently();
        } else if (last) {
            lastProgress = current == null ? System.nanoTime() : lastProgress;
            closeIfIdle();
        }
        updateReading();
    }

    @Override
    protected void failBody(int status, String message) {
        BodyInput body = receiving;
        receiving = null;
        if (body != null) {
            inputEnded = true;
            body.fail(new RequestBodyException(status, message));
        }
        closeIfIdle();
    }

    @Override
    protected boolean isPlainSocket() {
        return peer.tls() == null;
    }

    @Override
    protected boolean wantsToRead() {
        return closing || (waiting.isEmpty() && !handingOver && (receiving == null || !receiving.isFull()));
    }

    /** Whether a reply that starts now may promise that the connection stays open. */
    boolean staysOpen() {
        return loop.keepAlive && (!waiting.isEmpty() || handingOver || !(inputEnded || loop.draining()));
    }

    @Override
    protected void replyOut(boolean reusable) {
        if (!reusable) {
            // The client may be waiting for this to learn where the reply ends. Its body can still be read.
            endOutput();
        }
    }

    @Override
    protected void requestOver(boolean reusable, long now) {
        current = null;
        lastProgress = now;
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

    @Override
    public void stop() {
        super.stop();
        closeIfIdle();
    }

    /** Closes a connection that has no request and will get, or should get, no more. */
    private void closeIfIdle() {
        if (current == null && waiting.isEmpty() && !closing) {
            if (handingOver) {
                handOver();
            } else if (inputEnded || (loop.draining() && receiving != null)) {
                closeGently();
            } else if (loop.closesIdle() && !decoder.inHead()) {
                channel.close();
            }
        }
    }

    /** Closing with input unread would reset the connection, and could destroy the reply on its way (RFC 9112, 9.6). */
    private void closeGently() {
        closing = true;
        dropWaiting();
        lastProgress = System.nanoTime();
        DuplexChannel socket = (DuplexChannel) channel;
        if (!socket.isActive()) {
            leaveIfDone();
        } else if (socket.isInputShutdown()) {
            socket.close();
        } else {
            updateReading();
            endOutput();
        }
    }

    private void endOutput() {
        DuplexChannel socket = (DuplexChannel) channel;
        if (outputEnded || !socket.isActive()) {
            return;
        }
        outputEnded = true;
        if (peer.tls() == null) {
            socket.shutdownOutput();
        } else {
            peer.tls().closeOutbound().addListener(told -> socket.shutdownOutput());
        }
    }

    @Override
    public void expire(long now) {
        long silent = now - lastProgress;
        boolean idle = current == null && waiting.isEmpty() && receiving == null;
        if (closing) {
            if (silent > LINGER_NANOS) {
                close();
            }
        } else if (idle && decoder.inHead()) {
            // A head that began behind a pipelined request was not being read all that time.
            if (Math.min(silent, now - decoder.startNanos()) > (admitted ? loop.limits.headerNanos() : LINGER_NANOS)) {
                accept(decoder.timedOut());
            }
        } else if (idle) {
            if (silent > (admitted ? peer.idleNanos : LINGER_NANOS)) {
                channel.close();
            }
        } else if (inputEnded && current != null && current.isSuspended() && silent > peer.idleNanos) {
            close();
        } else {
            expireExchange(now);
        }
    }

    @Override
    protected void close() {
        Transport.drop(channel);
    }

    /** The system holds what the client sends while the socket is not read. */
    @Override
    protected int unaskedBytes(long bodyLength) {
        return 0;
    }

    private void handOver() {
        closing = true;
        ChannelPipeline pipeline = channel.pipeline();
        pipeline.replace(this, "heir", requireNonNull(loop.heirs).apply(peer));
        decoder.passOnUnusual();
        if (inputEnded) {
            pipeline.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
        }
        loop.remove(this);
    }

    /** Only before any byte has reached the decoder. */
    public void becomeHttp2() {
        if (!admitted) {
            closeGently();
            return;
        }
        channel.pipeline().remove(decoder).remove(this);
        Http2Connection.install(loop, peer);
        loop.remove(this);
    }

    @Override
    public void cutOff() {
        inputEnded = true;
        handingOver = false;
        List<NettyExchange> behind = List.copyOf(waiting);
        waiting.clear();
        // A connection that is closing has until the drop for its client to read the last reply.
        if (!closing || current != null) {
            super.cutOff();
        }
        behind.forEach(NettyExchange::reportUnserved);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent || event instanceof SslCloseCompletionEvent) {
            inputEnded = true;
            lastProgress = System.nanoTime();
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
