package dev.fairing.load.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairing.load.run.LoadException;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.ByteBufUtil;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.SimpleChannelInboundHandler;
import dev.fairing.shaded.io.netty.channel.embedded.EmbeddedChannel;
import dev.fairing.shaded.io.netty.handler.codec.DecoderException;
import dev.fairing.shaded.io.netty.handler.codec.http.DefaultHttpContent;
import dev.fairing.shaded.io.netty.handler.codec.http.DefaultHttpResponse;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpContent;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpContentDecompressor;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpObject;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpResponse;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpResponseStatus;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpVersion;
import dev.fairing.shaded.io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The body of one reply, decoded as it arrives. Of one that is too large, it keeps the start and a digest. One thread at a time may use it. */
public final class Body {
    public static final int MAX_KEPT = 16 << 20;

    /** A few bytes can decode to terabytes, and that would hold up the event loop for hours. */
    private static final long MAX_DECODED = 4L << 30;

    private final ByteArrayOutputStream start = new ByteArrayOutputStream();
    private @Nullable EmbeddedChannel decoder;
    private @Nullable MessageDigest rest;
    private @Nullable String problem;
    private long length;

    Body(@Nullable CharSequence coding) {
        if (coding != null) {
            decoder =
                    new EmbeddedChannel(new HttpContentDecompressor(0), new SimpleChannelInboundHandler<HttpContent>() {
                        @Override
                        protected void channelRead0(ChannelHandlerContext context, HttpContent part) {
                            keep(part.content());
                        }
                    });
            HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
            head.headers().set(HttpHeaderNames.CONTENT_ENCODING, coding.toString());
            decode(head);
        }
    }

    /** The buffer stays the caller's. */
    void add(ByteBuf coded) {
        if (decoder == null) {
            keep(coded);
        } else {
            decode(new DefaultHttpContent(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(coded))));
        }
    }

    private void decode(HttpObject part) {
        try {
            if (problem == null) {
                requireNonNull(decoder).writeInbound(part);
            }
        } catch (RuntimeException e) {
            problem = "a body that cannot be decoded (" + LoadException.reason(e) + ")";
        }
    }

    private void keep(ByteBuf decoded) {
        byte[] part = ByteBufUtil.getBytes(decoded);
        int kept = Math.min(part.length, MAX_KEPT - start.size());
        start.write(part, 0, kept);
        length += part.length;
        if (kept < part.length) {
            rest = rest == null ? sha256() : rest;
            rest.update(part, kept, part.length - kept);
        }
        if (decoder != null && length > MAX_DECODED) {
            throw new DecoderException("it is larger than 4 GiB");
        }
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Must be called once, also for a reply that is given up, to free the decoder. */
    Decoded finish() {
        if (decoder != null) {
            decode(LastHttpContent.EMPTY_LAST_CONTENT);
            try {
                decoder.finishAndReleaseAll();
            } catch (RuntimeException e) {
                problem =
                        requireNonNullElse(problem, "a body that cannot be decoded (" + LoadException.reason(e) + ")");
            }
        }
        return new Decoded(
                start.toByteArray(), length, rest == null ? "" : HexFormat.of().formatHex(rest.digest()), problem);
    }

    /**
     * A whole body.
     *
     * @param bytes its first {@link #MAX_KEPT}
     * @param digestOfRest empty if there are no more
     * @param problem why it could not be decoded
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Decoded(
            byte[] bytes,
            long length,
            String digestOfRest,
            @Nullable String problem) {}
}
