package dev.fairing.netty.http2;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.netty.Peer;
import dev.fairing.netty.request.BodyInput;
import dev.fairing.netty.request.Carrier;
import dev.fairing.netty.request.Loop;
import dev.fairing.netty.request.NettyExchange;
import dev.fairing.netty.request.ReplyOutput;
import dev.fairing.netty.request.RequestHead;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2CodecUtil;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2DataFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Error;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Exception;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2HeadersFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2ResetFrame;
import dev.fairing.shaded.io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One stream of an HTTP/2 connection, and its one exchange. Not reading it is what keeps its window closed. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Http2Request extends Carrier {
    private final boolean refused;
    private boolean begun;
    private boolean inputEnded;

    /** @param refused whether the connection takes no such stream now, so that the client may safely try it again */
    Http2Request(Loop loop, Peer peer, Channel stream, boolean refused) {
        super(loop, peer, stream);
        this.refused = refused;
    }

    @Override
    protected ReplyOutput outputFor(NettyExchange exchange) {
        return new Http2Output(this, exchange);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        try {
            if (frame instanceof Http2HeadersFrame headers && !begun) {
                accept(headers);

            } else if (frame instanceof Http2HeadersFrame trailers) {
                if (trailers.isEndStream() && !RequestHead.hasPseudoHeader(trailers.headers())) {
                    keepTrailers(trailers.headers());
                    receive(Unpooled.EMPTY_BUFFER, true);
                } else {
                    reset(Http2Error.PROTOCOL_ERROR);
                }
            } else if (frame instanceof Http2DataFrame data) {
                receive(data.content(), data.isEndStream());
            }
        } finally {
            ReferenceCountUtil.release(frame);
        }
    }

    private void accept(Http2HeadersFrame frame) {
        begun = true;
        if (refused) {
            reset(Http2Error.REFUSED_STREAM);
            return;
        }
        inputEnded = frame.isEndStream();
        RequestHead head = RequestHead.of(frame.headers(), inputEnded, loop.limits);
        if (head == null) {
            reset(Http2Error.PROTOCOL_ERROR);
            return;
        }
        NettyExchange exchange = admit(head, System.nanoTime(), head.sizeAsText());
        loop.add(this);
        begin(exchange);
    }

    private void keepTrailers(Http2Headers fields) {
        if (receiving != null) {
            List<Map.Entry<String, String>> trailers = new ArrayList<>();
            fields.forEach(field -> trailers.add(
                    Map.entry(field.getKey().toString(), field.getValue().toString())));
            receiving.trailers = trailers;
        }
    }

    private void receive(ByteBuf bytes, boolean last) {
        inputEnded = last;
        if (receiving != null) {
            receive(receiving, bytes, last);
            updateReading();
        }
    }

    @Override
    protected boolean isPlainSocket() {
        return false;
    }

    @Override
    protected boolean wantsToRead() {
        return receiving == null || !receiving.isFull();
    }

    @Override
    protected void failBody(int status, String message) {
        BodyInput body = receiving;
        receiving = null;
        if (body != null) {
            body.fail(new RequestBodyException(status, message));
        }
    }

    @Override
    protected void replyOut(boolean reusable) {}

    @Override
    protected void requestOver(boolean reusable, long now) {
        current = null;
        receiving = null;
        updateReading();
        loop.remove(this);
        // The reply stands, and the rest of the request is not wanted (RFC 9113, 8.1).
        if (!inputEnded && channel.isActive()) {
            reset(Http2Error.NO_ERROR);
        }
    }

    /** A client may fill the stream's window, and Netty holds those frames until they are read. */
    @Override
    protected int unaskedBytes(long bodyLength) {
        return (int) Math.min(bodyLength < 0 ? Long.MAX_VALUE : bodyLength, Http2CodecUtil.DEFAULT_WINDOW_SIZE);
    }

    ChannelFuture reset(Http2Error error) {
        return channel.writeAndFlush(new DefaultHttp2ResetFrame(error));
    }

    /** If the socket itself is stalled, a reset would not get out either. */
    @Override
    protected void close() {
        ChannelHandlerContext first = peer.socket().pipeline().firstContext();
        if (!peer.socket().isWritable() && first != null) {
            first.close();
        } else {
            channel.close();
        }
    }

    @Override
    protected void failed(Throwable cause) {
        Http2Exception breach = Http2CodecUtil.getEmbeddedHttp2Exception(cause);
        reset(breach == null ? Http2Error.INTERNAL_ERROR : breach.error());
    }

    @Override
    public void expire(long now) {
        expireExchange(now);
    }

    /** Netty would first have the frames before the reset read, which a full buffer prevents. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof Http2ResetFrame) {
            loop.executor.execute(channel::close);
        }
        ReferenceCountUtil.release(event);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        failBody(400, "The stream was reset before the request body ended");
        if (current != null) {
            current.disconnected();
        }
    }
}
