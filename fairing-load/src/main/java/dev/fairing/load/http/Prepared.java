package dev.fairing.load.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.load.address.Url;
import dev.fairing.load.generator.Shot;
import dev.fairing.load.run.LoadException;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.embedded.EmbeddedChannel;
import dev.fairing.shaded.io.netty.handler.codec.http.DefaultHttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaders;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpMethod;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequestEncoder;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpUtil;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpVersion;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.HttpConversionUtil;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A request, encoded once for all connections. Its buffers are the collector's to free, and only duplicates are read. */
final class Prepared {
    private static final List<String> STATUSES =
            IntStream.range(0, 1000).mapToObj(Integer::toString).toList();
    private static final Set<String> EXPECT_BODIES = Set.of("POST", "PUT", "PATCH");

    final boolean isHead;
    final boolean keepAlive;
    final Http2Headers http2Headers;

    private final ByteBuf http1;
    private final int bodyLength;
    /** Tells the failures of a mix apart. */
    private final String suffix;

    Prepared(Request given, Url url, boolean inMix) {
        HttpRequest head = headOf(given.withDefaults(defaults(given, url)));
        isHead = head.method().equals(HttpMethod.HEAD);
        keepAlive = HttpUtil.isKeepAlive(head);
        bodyLength = given.body().length;
        suffix = inMix ? " from " + given.method() + " " + given.target() : "";
        http1 = encode(head, given.body());
        http2Headers = new DefaultHttp2Headers()
                .method(given.method())
                .scheme(url.secure() ? "https" : "http")
                .authority(head.headers().get(HttpHeaderNames.HOST, url.uri().getRawAuthority()))
                .path(given.target());
        HttpConversionUtil.toHttp2Headers(head.headers(), http2Headers);
    }

    private static List<Map.Entry<String, String>> defaults(Request request, Url url) {
        return List.of(
                Map.entry("Host", url.uri().getRawAuthority()),
                Map.entry("User-Agent", "fairing-load"),
                Map.entry("Accept", "*/*"),
                Map.entry("Accept-Encoding", "gzip, deflate, br, zstd"),
                Map.entry("Content-Type", request.body().length == 0 ? "" : "application/x-www-form-urlencoded"));
    }

    private static HttpRequest headOf(Request request) {
        try {
            HttpRequest head = new DefaultHttpRequest(
                    HttpVersion.HTTP_1_1, HttpMethod.valueOf(request.method()), request.target());
            HttpHeaders headers = head.headers();
            request.headers().stream()
                    .filter(header -> !header.getValue().isEmpty())
                    // Netty writes a byte for each character.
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
            throw new LoadException("Cannot send " + request.method() + " " + request.target() + ": " + e.getMessage());
        }
    }

    private static ByteBuf encode(HttpRequest head, byte[] body) {
        EmbeddedChannel encoder = new EmbeddedChannel(new HttpRequestEncoder());
        encoder.writeOutbound(head);
        ByteBuf encoded = encoder.readOutbound();
        ByteBuffer whole = ByteBuffer.allocateDirect(encoded.readableBytes() + body.length)
                .put(encoded.nioBuffer())
                .put(body)
                .flip();
        encoded.release();
        encoder.finishAndReleaseAll();
        return Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(whole));
    }

    ByteBuf http1() {
        return http1.duplicate();
    }

    ByteBuf body() {
        return http1.slice(http1.readableBytes() - bodyLength, bodyLength);
    }

    /** A redirect is a success, and is not followed. */
    Shot.Reply reply(int status, @Nullable CharSequence coding, long bodyBytes) {
        return new Shot.Reply(
                status >= 0 && status < STATUSES.size() ? STATUSES.get(status) : Integer.toString(status),
                coding == null ? "identity" : coding.toString(),
                bodyBytes,
                status >= 200 && status < 400 ? null : "status " + status + suffix);
    }
}
