package dev.fairing.requests.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairing.content.coding.Coding;
import dev.fairing.content.stored.Sha256;
import dev.fairing.reports.ToolException;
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
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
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
    private final String coding;

    /** The body as it was sent, while it is small enough to be checked at its end. */
    private @Nullable ByteArrayOutputStream coded;

    public Body(@Nullable CharSequence coding) {
        this.coding = String.valueOf(coding).strip();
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

    /** Netty's decoders accept a stream that stops before its end, which a browser may not. This decodes it again, strictly. */
    Body checkingItsEnd() {
        coded = decoder == null ? null : new ByteArrayOutputStream();
        return this;
    }

    private void checkEnd(byte[] whole) {
        Coding known = Coding.named(coding);
        if (known == null && !coding.equalsIgnoreCase("deflate")) {
            return;
        }
        InputStream sent = new ByteArrayInputStream(whole);
        // Some servers leave zlib's header, whose low bits are 8, out of "deflate".
        try (InputStream strict = known != null
                ? known.decoder(sent)
                : new InflaterInputStream(sent, new Inflater((whole[0] & 0x0f) != 8))) {
            strict.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            problem = "a compressed body that is cut short";
        }
    }

    /** The buffer stays the caller's. */
    public void add(ByteBuf part) {
        if (decoder == null) {
            keep(part);
        } else {
            byte[] bytes = ByteBufUtil.getBytes(part);
            coded = coded != null && coded.size() < MAX_KEPT ? coded : null;
            if (coded != null) {
                coded.writeBytes(bytes);
            }
            decode(new DefaultHttpContent(Unpooled.wrappedBuffer(bytes)));
        }
    }

    private void decode(HttpObject part) {
        try {
            if (problem == null) {
                requireNonNull(decoder).writeInbound(part);
            }
        } catch (RuntimeException e) {
            problem = "a body that cannot be decoded (" + ToolException.reason(e) + ")";
        }
    }

    private void keep(ByteBuf decoded) {
        byte[] part = ByteBufUtil.getBytes(decoded);
        int kept = Math.min(part.length, MAX_KEPT - start.size());
        start.write(part, 0, kept);
        length += part.length;
        if (kept < part.length) {
            rest = rest == null ? Sha256.create() : rest;
            rest.update(part, kept, part.length - kept);
        }
        if (decoder != null && length > MAX_DECODED) {
            throw new DecoderException("it is larger than 4 GiB");
        }
    }

    /** Must be called once, also for a reply that is given up, to free the decoder. */
    public Decoded finish() {
        if (decoder != null) {
            decode(LastHttpContent.EMPTY_LAST_CONTENT);
            try {
                decoder.finishAndReleaseAll();
            } catch (RuntimeException e) {
                problem =
                        requireNonNullElse(problem, "a body that cannot be decoded (" + ToolException.reason(e) + ")");
            }
        }
        if (problem == null && coded != null && coded.size() > 0) {
            checkEnd(coded.toByteArray());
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
