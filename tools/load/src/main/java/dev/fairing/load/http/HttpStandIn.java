package dev.fairing.load.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2HeadersFrame;
import java.util.List;
import java.util.stream.Stream;

/** Answers a rehearsal. It does not parse HTTP/1.1, as that would be more code to compile. Each request arrives in one read. */
@SuppressWarnings("FutureReturnValueIgnored")
final class HttpStandIn extends SimpleChannelInboundHandler<Object> {
    private static final String HEAD = "HTTP/1.1 200 OK\r\nDate: Thu, 01 Jan 1970 00:00:00 GMT\r\n";
    /** Several shapes, as compiled code is thrown away when it meets a new one. */
    private static final List<byte[]> REPLIES = Stream.of(
                    HEAD + "Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}",
                    HEAD + "content-length: 100\r\ncontent-encoding: gzip\r\nConnection: keep-alive\r\n\r\n"
                            + "x".repeat(100),
                    HEAD + "Vary: Accept-Encoding\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n")
            .map(reply -> reply.getBytes(US_ASCII))
            .toList();

    private int count;

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (message instanceof ByteBuf) {
            context.writeAndFlush(Unpooled.wrappedBuffer(REPLIES.get(count++ % REPLIES.size())));
        } else if (message instanceof Http2HeadersFrame request) {
            context.write(
                    new DefaultHttp2HeadersFrame(new DefaultHttp2Headers().status("200")).stream(request.stream()));
            context.writeAndFlush(
                    new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(REPLIES.get(0)), true).stream(request.stream()));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
