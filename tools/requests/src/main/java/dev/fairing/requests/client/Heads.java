package dev.fairing.requests.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.reports.ToolException;
import dev.fairing.requests.Request;
import dev.fairing.requests.address.Url;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.ByteBufUtil;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.handler.codec.http.DefaultHttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpDecoderConfig;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaders;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpMessage;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpMethod;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequestEncoder;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpResponseDecoder;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpVersion;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Gives a request the default headers, checks it, and encodes it for HTTP/1.1. It also has the decoder for the replies. */
public final class Heads {
    private static final Set<String> EXPECT_BODIES = Set.of("POST", "PUT", "PATCH");
    private static final int MAX_HEAD = 256 << 10;
    private static final Encoder ENCODER = new Encoder();

    private Heads() {}

    /** The headers that are sent, but for the body's length. */
    public static List<Map.Entry<String, String>> headersOf(Request request, Url url) {
        return request
                .withDefaults(List.of(
                        Map.entry("Host", url.uri().getRawAuthority()),
                        Map.entry("User-Agent", "fairing-load"),
                        Map.entry("Accept", "*/*"),
                        Map.entry("Accept-Encoding", "gzip, deflate, br, zstd"),
                        Map.entry(
                                "Content-Type", request.body().length == 0 ? "" : "application/x-www-form-urlencoded")))
                .headers()
                .stream()
                .filter(header -> !header.getValue().isEmpty())
                .toList();
    }

    public static HttpRequest of(Request request, Url url) {
        try {
            HttpRequest head = new DefaultHttpRequest(
                    HttpVersion.HTTP_1_1, HttpMethod.valueOf(request.method()), request.target());
            HttpHeaders headers = head.headers();
            // Netty writes a byte for each character.
            headersOf(request, url)
                    .forEach(header -> headers.add(
                            header.getKey(), new String(header.getValue().getBytes(UTF_8), ISO_8859_1)));
            if (headers.contains(HttpHeaderNames.TRANSFER_ENCODING)) {
                throw new IllegalArgumentException("a body is sent with its length, so leave out Transfer-Encoding");
            }
            headers.remove(HttpHeaderNames.CONTENT_LENGTH);
            if (request.body().length > 0 || EXPECT_BODIES.contains(request.method())) {
                headers.setInt("Content-Length", request.body().length);
            }
            return head;
        } catch (IllegalArgumentException e) {
            throw new ToolException("Cannot send " + request.method() + " " + request.target() + ": " + e.getMessage());
        }
    }

    public static byte[] encode(HttpRequest head, byte[] body) {
        ByteBuf bytes = Unpooled.buffer(512 + body.length);
        try {
            ENCODER.write(head, bytes);
            return ByteBufUtil.getBytes(bytes.writeBytes(body));
        } finally {
            bytes.release();
        }
    }

    /**
     * Decodes the replies on one connection.
     *
     * @param afterHead whether the request that is being answered was a HEAD
     */
    public static HttpResponseDecoder decoder(BooleanSupplier afterHead) {
        return new HttpResponseDecoder(
                new HttpDecoderConfig().setMaxHeaderSize(MAX_HEAD).setMaxChunkSize(Integer.MAX_VALUE)) {
            @Override
            protected boolean isContentAlwaysEmpty(HttpMessage message) {
                return afterHead.getAsBoolean() || super.isContentAlwaysEmpty(message);
            }
        };
    }

    /** Opens the two methods of Netty's encoder that need no channel and keep no state. */
    private static final class Encoder extends HttpRequestEncoder {
        void write(HttpRequest head, ByteBuf into) {
            try {
                encodeInitialLine(into, head);
            } catch (Exception e) {
                throw new ToolException("Cannot send " + head.method() + " " + head.uri(), e);
            }
            encodeHeaders(head.headers(), into);
            into.writeByte('\r').writeByte('\n');
        }
    }
}
