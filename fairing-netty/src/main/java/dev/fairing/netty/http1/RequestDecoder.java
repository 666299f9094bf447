package dev.fairing.netty.http1;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.fairing.netty.HttpLimits;
import dev.fairing.netty.request.BodyInput;
import dev.fairing.netty.request.RequestHead;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.ByteBufUtil;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.embedded.EmbeddedChannel;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpDecoderConfig;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpMessage;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequestDecoder;
import dev.fairing.shaded.io.netty.handler.codec.http.LastHttpContent;
import dev.fairing.shaded.io.netty.util.ByteProcessor;
import dev.fairing.shaded.io.netty.util.ReferenceCountUtil;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Netty's parser, which passes on a {@link RequestHead} and then the pieces of its body. It also notes when each request
 * began, and what was read of a request line that it refuses.
 */
public final class RequestDecoder extends HttpRequestDecoder {
    private static final ByteProcessor SKIP_LINE_ENDS = b -> b == '\r' || b == '\n';

    /** Is passed on in the place of a request that is left to another handler. Nothing is parsed behind it. */
    record Unusual() {}

    private final int maxRequestLine;
    private final boolean handsOver;

    /** The bytes of a head that takes several reads. From an unusual request on, it gets every byte. */
    private @Nullable ByteBuf kept;

    private boolean unusual;
    private @Nullable ChannelHandlerContext own;
    private boolean begun;
    private boolean inHead;
    private long startNanos;
    private int headBytes;
    private boolean lineRefused;
    private @Nullable String refusedLine;
    private @Nullable HttpRequest partial;

    /** @param handsOver whether an unusual request is left to another handler */
    public RequestDecoder(HttpLimits.Fixed limits, boolean handsOver) {
        super(new HttpDecoderConfig()
                .setMaxInitialLineLength(limits.maxRequestLine())
                .setMaxHeaderSize(limits.maxHeaders())
                .setMaxChunkSize(BodyInput.BUFFER_SIZE)
                .setUseRfc9112TransferEncoding(true));
        this.maxRequestLine = limits.maxRequestLine();
        this.handsOver = handsOver;
    }

    /**
     * Parses a made-up request. An event loop does this while the application is still starting, so that the first real
     * request does not wait for the parser's and the allocator's classes to load.
     */
    public static void rehearse(HttpLimits.Fixed limits) {
        EmbeddedChannel channel = new EmbeddedChannel(new RequestDecoder(limits, true));
        channel.writeInbound(ByteBufUtil.writeAscii(channel.alloc(), "GET / HTTP/1.1\r\nHost: a\r\n\r\n"));

        channel.finishAndReleaseAll();
    }

    /** Netty passes on what one call has decoded before it makes the next, so these notes go with that message. */
    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> out) throws Exception {
        if (unusual) {
            keep(input, input.readerIndex(), input.writerIndex());
            input.skipBytes(input.readableBytes());
            return;
        }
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
        if (out.isEmpty()) {
            if (inHead && handsOver) {
                keep(input, from, input.readerIndex());
            }
            return;
        }
        begun = !(out.get(out.size() - 1) instanceof LastHttpContent);
        if (inHead) {
            RequestHead head = takeHead(out);
            if (handsOver && !isUsual(head, input, from)) {
                leaveUnparsed(context, input, from, out);
            } else {
                kept = null;
            }
        }
    }

    /** The input has ended. Netty reports a head that it has cut short. */
    @Override
    protected void decodeLast(ChannelHandlerContext context, ByteBuf input, List<Object> out) throws Exception {
        if (unusual) {
            return;
        }
        if (handsOver && inHead && context.channel().isActive()) {
            inHead = false;
            leaveUnparsed(context, input, input.readerIndex(), out);
            return;
        }
        super.decodeLast(context, input, out);
        if (!out.isEmpty() && out.get(0) instanceof HttpRequest) {
            takeHead(out);
        }
    }

    private RequestHead takeHead(List<Object> out) {
        HttpRequest request = (HttpRequest) out.get(0);
        RequestHead head = lineRefused
                ? RequestHead.unreadable(
                        Objects.requireNonNullElse(refusedLine, ""),
                        request.decoderResult().cause())
                : RequestHead.of(request);
        ReferenceCountUtil.release(out.set(0, head));
        inHead = false;
        partial = null;
        return head;
    }

    private boolean isUsual(RequestHead head, ByteBuf input, int from) {
        // Netty takes a body to follow some old WebSocket headers.
        if (head.refusal != null || begun != (head.bodyLength != 0)) {
            return false;
        }
        if (kept == null) {
            return UsualHeads.isUsual(head, input, from, input.readerIndex());
        }
        ByteBuf whole = Unpooled.wrappedBuffer(
                ByteBufUtil.getBytes(kept), ByteBufUtil.getBytes(input, from, input.readerIndex() - from));
        try {
            return UsualHeads.isUsual(head, whole, 0, whole.writerIndex());
        } finally {
            whole.release();
        }
    }

    private void leaveUnparsed(ChannelHandlerContext context, ByteBuf input, int from, List<Object> out) {
        unusual = true;
        own = context;
        keep(input, from, input.writerIndex());
        input.skipBytes(input.readableBytes());
        out.clear();
        out.add(new Unusual());
    }

    private void keep(ByteBuf input, int from, int to) {
        if (from < to) {
            // On the heap and outside the pool, so that it needs no release.
            kept = kept == null ? Unpooled.buffer(to - from) : kept;
            kept.writeBytes(input, from, to - from);
        }
    }

    /** Gives the next handler every byte from the start of the unusual request, and leaves the pipeline. */
    void passOnUnusual() {
        ChannelHandlerContext context = requireNonNull(own);
        context.fireChannelRead(kept);
        context.pipeline().remove(this);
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

    /** What has come of a head that took too long. */
    RequestHead timedOut() {
        inHead = false;
        return RequestHead.timedOut(partial);
    }
}
