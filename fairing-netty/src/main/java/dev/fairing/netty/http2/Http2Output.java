package dev.fairing.netty.http2;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.request.NettyExchange;
import dev.fairing.netty.request.ReplyOutput;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelPromise;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpResponseStatus;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Error;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2HeadersFrame;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Frames a reply for HTTP/2 (RFC 9113, 8.1). */
@SuppressWarnings("FutureReturnValueIgnored")
final class Http2Output extends ReplyOutput {
    /** These mean something only to an HTTP/1.1 connection, and make an HTTP/2 reply malformed. */
    private static final Set<String> FORBIDDEN =
            Set.of("connection", "keep-alive", "proxy-connection", "upgrade", "te");

    private final Http2Request stream;
    private @Nullable ChannelFuture lastWrite;

    Http2Output(Http2Request stream, NettyExchange exchange) {
        super(stream, exchange);
        this.stream = stream;
    }

    @Override
    protected void writeInterim(int status, ResponseHead fields) {
        Http2Headers headers = new DefaultHttp2Headers(false).status(Integer.toString(status));
        stream.channel.writeAndFlush(new DefaultHttp2HeadersFrame(withFields(headers, fields)));
    }

    @Override
    protected ChannelFuture writeWhole(ResponseHead head, byte[] body, int count) {
        if (count == 0) {
            return stream.channel.writeAndFlush(frameOf(head, true));
        }
        stream.channel.write(frameOf(head, false));
        return stream.channel.writeAndFlush(new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(body, 0, count), true));
    }

    @Override
    protected void writeHead(ResponseHead head) {
        lastWrite = stream.channel.write(frameOf(head, false));
    }

    private Http2HeadersFrame frameOf(ResponseHead head, boolean last) {
        Http2Headers headers = new DefaultHttp2Headers(false)
                .status(HttpResponseStatus.valueOf(head.status()).codeAsText());
        String date = stream.loop.heads.dateToAdd(head);
        if (date != null) {
            headers.add(HttpHeaderNames.DATE, date);
        }
        withFields(headers, head);
        if (length >= 0) {
            headers.addLong(HttpHeaderNames.CONTENT_LENGTH, length);
        }
        return new DefaultHttp2HeadersFrame(headers, last);
    }

    private static Http2Headers withFields(Http2Headers headers, ResponseHead fields) {
        for (int i = 0; i < fields.size(); i++) {
            String name = fields.name(i).toLowerCase(Locale.ROOT);
            if (!FORBIDDEN.contains(name)) {
                headers.add(name, fields.value(i).strip());
            }
        }
        return headers;
    }

    @Override
    protected ChannelFuture writePiece(byte[] piece, int count) {
        return writeSlice(stream.channel.alloc().ioBuffer(count).writeBytes(piece, 0, count));
    }

    @Override
    protected ChannelFuture writeSlice(Object slice) {
        lastWrite = stream.channel.writeAndFlush(new DefaultHttp2DataFrame((ByteBuf) slice));
        return lastWrite;
    }

    @Override
    protected ChannelFuture writeEnd(ResponseHead trailers) {
        return stream.channel.writeAndFlush(
                trailers.size() == 0
                        ? new DefaultHttp2DataFrame(true)
                        : new DefaultHttp2HeadersFrame(withFields(new DefaultHttp2Headers(false), trailers), true));
    }

    /** A reset overtakes data that waits for the window, so it waits for that. */
    @Override
    protected ChannelFuture writeTear() {
        stream.channel.flush();
        ChannelPromise torn = stream.channel.newPromise();
        (lastWrite == null ? stream.channel.newSucceededFuture() : lastWrite)
                .addListener(
                        written -> stream.reset(Http2Error.INTERNAL_ERROR).addListener(reset -> torn.setSuccess()));
        return torn;
    }
}
