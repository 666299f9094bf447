package dev.fairing.load.http;

import dev.fairing.load.generator.Shot;
import dev.fairing.requests.Check;
import dev.fairing.requests.Request;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.client.Body;
import dev.fairing.requests.client.Heads;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpMethod;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpUtil;
import dev.fairing.shaded.io.netty.handler.codec.http2.DefaultHttp2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Headers;
import dev.fairing.shaded.io.netty.handler.codec.http2.HttpConversionUtil;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A request that is ready for any connection. Its buffers are the collector's to free, and only duplicates are read. */
final class Prepared {
    private static final List<String> STATUSES =
            IntStream.range(0, 1000).mapToObj(Integer::toString).toList();

    /**
     * The entry of the mix that a request was made from.
     *
     * @param index of its name
     * @param suffix tells its failures from those of the others
     */
    record Label(int index, String suffix, Check check) {}

    final boolean isHead;
    final boolean keepAlive;
    final Label label;

    private final HttpRequest head;
    private final boolean secure;
    private final String authority;
    private final byte[] body;
    private @Nullable ByteBuf http1;
    private @Nullable Http2Headers http2Headers;

    Prepared(Request given, Url url, Label label) {
        this.head = Heads.of(given, url);
        this.secure = url.secure();
        this.authority = url.uri().getRawAuthority();
        this.body = given.body();
        this.label = label;
        isHead = head.method().equals(HttpMethod.HEAD);
        keepAlive = HttpUtil.isKeepAlive(head);
    }

    /** Encodes it once, outside the heap, so that sending it copies nothing. */
    Supplier<Prepared> forReuse() {
        ByteBuf encoded = http1();
        ByteBuffer whole = ByteBuffer.allocateDirect(encoded.readableBytes());
        encoded.readBytes(whole);
        http1 = Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(whole.flip()));
        http2Headers = http2Headers();
        return () -> this;
    }

    ByteBuf http1() {
        return http1 != null ? http1.duplicate() : Unpooled.wrappedBuffer(Heads.encode(head, body));
    }

    Http2Headers http2Headers() {
        if (http2Headers != null) {
            return http2Headers;
        }
        Http2Headers headers = new DefaultHttp2Headers()
                .method(head.method().asciiName())
                .scheme(secure ? "https" : "http")
                .authority(head.headers().get(HttpHeaderNames.HOST, authority))
                .path(head.uri());
        HttpConversionUtil.toHttp2Headers(head.headers(), headers);
        return headers;
    }

    ByteBuf body() {
        return http1 != null
                ? http1.slice(http1.readableBytes() - body.length, body.length)
                : Unpooled.wrappedBuffer(body);
    }

    /** Null if the body of the reply is not checked, and can be dropped. */
    @Nullable
    Body bodyToCheck(@Nullable CharSequence coding) {
        return label.check.contains() == null ? null : new Body(coding);
    }

    Shot.Reply reply(int status, @Nullable CharSequence coding, long bodyBytes, @Nullable Body kept) {
        String fault = kept == null
                ? label.check.fault(status, () -> new byte[0])
                : label.check.fault(status, kept.finish()::bytes);
        return new Shot.Reply(
                status >= 0 && status < STATUSES.size() ? STATUSES.get(status) : Integer.toString(status),
                coding == null ? "identity" : coding.toString(),
                bodyBytes,
                fault == null ? null : fault + label.suffix);
    }
}
