package dev.fairing.netty.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.request.HeadEncoder;
import dev.fairing.netty.request.NettyExchange;
import dev.fairing.netty.request.ReplyOutput;
import dev.fairing.netty.request.RequestHead;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.ChannelFuture;
import dev.fairing.shaded.io.netty.channel.ChannelOption;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Locale;

/** Frames a reply for HTTP/1.1, and decides whether its connection lives on (RFC 9112, 6, 7 and 9). */
@SuppressWarnings("FutureReturnValueIgnored")
final class Http1Output extends ReplyOutput {

    private static final short CRLF = '\r' << 8 | '\n';

    /** The most bytes that a chunk adds to its data. */
    private static final int CHUNK_FRAME = 12;

    private static final byte[] LAST_CHUNK = "0\r\n\r\n".getBytes(US_ASCII);

    private final Http1Connection connection;
    private boolean chunked;

    Http1Output(Http1Connection connection, NettyExchange exchange) {
        super(connection, exchange);
        this.connection = connection;
    }

    @Override
    protected void writeInterim(int status, ResponseHead fields) {
        // RFC 9110, 15.2.
        if (!exchange.request.http10) {
            connection.channel.writeAndFlush(block("HTTP/1.1 " + HttpResponseStatus.valueOf(status), fields));
        }
    }

    private static ByteBuf block(String firstLine, ResponseHead fields) {
        StringBuilder text = new StringBuilder(firstLine).append("\r\n");
        for (int i = 0; i < fields.size(); i++) {
            text.append(fields.name(i)).append(": ").append(fields.value(i)).append("\r\n");
        }
        return Unpooled.wrappedBuffer(text.append("\r\n").toString().getBytes(ISO_8859_1));
    }

    @Override
    protected ChannelFuture writeWhole(ResponseHead head, byte[] body, int count) {
        chunked = length < 0 && count > 0 && !exchange.request.http10;
        ByteBuf whole = withPiece(encode(head, count + CHUNK_FRAME + LAST_CHUNK.length, true), body, count);
        return connection.channel.writeAndFlush(chunked ? whole.writeBytes(LAST_CHUNK) : whole);
    }

    @Override
    protected void writeHead(ResponseHead head) {
        connection.channel.write(encodeHead(head));
    }

    @Override
    protected ByteBuf encodeHead(ResponseHead head) {
        chunked = length < 0 && !exchange.request.http10 && head.allowsBody();
        return encode(head, 0, false);
    }

    @Override
    protected ChannelFuture writeSlice(Object slice) {
        return connection.channel.writeAndFlush(slice);
    }

    private ByteBuf encode(ResponseHead head, int room, boolean whole) {
        RequestHead request = exchange.request;
        String asked = head.header("Connection");
        // After a success the handler may still read the body, which a client that is told to close might stop sending.
        boolean refuses = head.status() >= 300;
        reusable = request.keepAlive
                && connection.staysOpen()
                && (exchange.input == null || exchange.input.leavesConnectionUsable(whole && refuses))
                && !endsByClosing()
                && (asked == null || !asked.toLowerCase(Locale.ROOT).contains("close"));
        return connection.loop.heads.encode(
                connection.channel.alloc(),
                head,
                chunked ? HeadEncoder.CHUNKED : length,
                reusable,
                request.http10,
                room);
    }

    private boolean endsByClosing() {
        return hasBody && length < 0 && !chunked;
    }

    @Override
    protected ChannelFuture writePiece(byte[] piece, int count) {
        return connection.channel.writeAndFlush(
                withPiece(connection.channel.alloc().ioBuffer(count + CHUNK_FRAME), piece, count));
    }

    private ByteBuf withPiece(ByteBuf bytes, byte[] piece, int count) {
        if (!chunked) {
            return bytes.writeBytes(piece, 0, count);
        }
        bytes.writeCharSequence(Integer.toHexString(count), US_ASCII);
        return bytes.writeShort(CRLF).writeBytes(piece, 0, count).writeShort(CRLF);
    }

    @Override
    protected ChannelFuture writeEnd(ResponseHead trailers) {
        return connection.channel.writeAndFlush(hasBody && chunked ? block("0", trailers) : Unpooled.EMPTY_BUFFER);
    }

    @Override
    protected ChannelFuture writeTear() {
        return connection.channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(written -> {
            // Where closing is how a body ends, only a reset tells the client that it is torn.
            if (endsByClosing() && connection.channel.isActive()) {
                connection.channel.config().setOption(ChannelOption.SO_LINGER, 0);
                connection.close();
            }
        });
    }
}
