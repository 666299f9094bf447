package dev.fairing.netty;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.ByteBufUtil;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.embedded.EmbeddedChannel;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpDecoderConfig;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpMessage;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequestDecoder;
import dev.fairing.shaded.io.netty.handler.codec.http.LastHttpContent;
import dev.fairing.shaded.io.netty.util.ByteProcessor;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Netty's parser, which also notes when each request began and what was read of a request line that it refuses. */
final class RequestDecoder extends HttpRequestDecoder {
    private static final ByteProcessor SKIP_LINE_ENDS = b -> b == '\r' || b == '\n';

    private final int maxRequestLine;
    private boolean begun;
    private boolean inHead;
    private long startNanos;
    private int headBytes;
    private boolean lineRefused;
    private @Nullable String refusedLine;
    private @Nullable HttpRequest partial;

    RequestDecoder(HttpLimits.Fixed limits) {
        super(new HttpDecoderConfig()
                .setMaxInitialLineLength(limits.maxRequestLine())
                .setMaxHeaderSize(limits.maxHeaders())
                .setMaxChunkSize(BodyInput.BUFFER_SIZE)
                .setUseRfc9112TransferEncoding(true));
        this.maxRequestLine = limits.maxRequestLine();
    }

    /**
     * Parses a made-up request. An event loop does this while the application is still starting, so that the first real
     * request does not wait for the parser's and the allocator's classes to load.
     */
    static void rehearse(HttpLimits.Fixed limits) {
        EmbeddedChannel channel = new EmbeddedChannel(new RequestDecoder(limits));
        channel.writeInbound(ByteBufUtil.writeAscii(channel.alloc(), "GET / HTTP/1.1\r\nHost: a\r\n\r\n"));
        RequestHead.of(channel.<HttpRequest>readInbound());
        channel.finishAndReleaseAll();
    }

    /** Netty passes on what one call has decoded before it makes the next, so these notes go with that message. */
    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> out) throws Exception {
        int from = input.readerIndex();
        if (!begun && input.forEachByte(SKIP_LINE_ENDS) >= 0) {
            begun = true;
            inHead = true;
            startNanos = System.nanoTime();
            headBytes = 0;
        }
        super.decode(context, input, out);
        headBytes += inHead ? input.readerIndex() - from : 0;
        if (lineRefused && refusedLine == null) {
            String read = input.toString(from, Math.min(input.writerIndex() - from, maxRequestLine), ISO_8859_1);
            refusedLine = read.strip().lines().findFirst().orElse("");
        }
        if (!out.isEmpty()) {
            inHead = false;
            partial = null;
            begun = !(out.get(out.size() - 1) instanceof LastHttpContent);
        }
    }

    @Override
    protected HttpMessage createMessage(String[] initialLine) throws Exception {
        partial = (HttpRequest) super.createMessage(initialLine);
        return partial;
    }

    @Override
    protected HttpMessage createInvalidMessage() {
        lineRefused = true;
        return super.createInvalidMessage();
    }

    /** Whether a request has begun whose head is not complete. */
    boolean inHead() {
        return inHead;
    }

    /** When the first byte of the latest request was read. */
    long startNanos() {
        return startNanos;
    }

    /** How many bytes the head of the latest request took. */
    int headBytes() {
        return headBytes;
    }

    RequestHead headOf(HttpRequest request) {
        return lineRefused
                ? RequestHead.unreadable(
                        Objects.requireNonNullElse(refusedLine, ""),
                        request.decoderResult().cause())
                : RequestHead.of(request);
    }

    /** What has come of a head that took too long. */
    RequestHead timedOut() {
        inHead = false;
        return RequestHead.timedOut(partial);
    }
}
