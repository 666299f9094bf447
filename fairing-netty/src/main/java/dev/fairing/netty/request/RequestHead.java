package dev.fairing.netty.request;

import dev.fairing.netty.HttpLimits;
import dev.fairing.shaded.io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import dev.fairing.shaded.io.netty.handler.codec.http.EmptyHttpHeaders;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaders;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpMethod;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpRequest;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpUtil;
import dev.fairing.shaded.io.netty.handler.codec.http.TooLongHttpHeaderException;
import dev.fairing.shaded.io.netty.handler.codec.http.TooLongHttpLineException;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Headers;
import dev.fairing.shaded.io.netty.util.AsciiString;
import java.util.Iterator;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's line and headers, and what HTTP makes of them: its framing, its persistence, or a refusal. */
public final class RequestHead {
    record Refusal(int status, String message) {}

    static final long CHUNKED = -1;

    public static final int MAX_HEADERS = 256;
    private static final Refusal TOO_MANY_HEADERS = new Refusal(431, "The request's headers are too large or too many");
    private static final Pattern ABSOLUTE = Pattern.compile("(?i)https?://([^/?]+)(.*)");
    private static final String HOST_MARKS = "-._~:[]%!$&'()*+,;=";

    public final String method;
    public final String target;
    public final String protocol;
    public final HttpHeaders headers;
    String path = "/";

    @Nullable
    String query;

    @Nullable
    String authority;

    public long bodyLength;
    public boolean http10;
    public boolean keepAlive;
    boolean expectsContinue;

    @Nullable
    public Refusal refusal;

    private RequestHead(String method, String target, String protocol, HttpHeaders headers) {
        this.method = method;
        this.target = target;
        this.protocol = protocol;
        this.headers = headers;
    }

    private RequestHead(HttpRequest request) {
        this(request.method().name(), request.uri(), request.protocolVersion().text(), request.headers());
    }

    public static RequestHead of(HttpRequest request) {
        RequestHead head = new RequestHead(request);
        head.refusal = head.read(request);
        return head;
    }

    /** Null if the headers are malformed, for which HTTP/2 resets the stream (RFC 9113, 8.3.1). */
    public static @Nullable RequestHead of(Http2Headers sent, boolean bodiless, HttpLimits.Fixed limits) {
        boolean tunnel = HttpMethod.CONNECT.asciiName().contentEquals(sent.method());
        if (sent.method() == null
                || sent.status() != null
                || !isVisible(sent.method())
                || (!tunnel && (sent.scheme() == null || sent.path() == null || !isVisible(sent.path())))) {
            return null;
        }
        HttpHeaders headers = DefaultHttpHeadersFactory.headersFactory().newHeaders();
        try {
            for (Map.Entry<CharSequence, CharSequence> field : sent) {
                if (!Http2Headers.PseudoHeaderName.isPseudoHeader(field.getKey())) {
                    headers.add(field.getKey(), field.getValue().toString());
                }
            }
            if (sent.authority() != null) {
                if (!headers.getAll(HttpHeaderNames.HOST).stream()
                        .allMatch(host -> AsciiString.contentEqualsIgnoreCase(host, sent.authority()))) {
                    return null;
                }
                headers.set(HttpHeaderNames.HOST, sent.authority().toString());
            }
        } catch (IllegalArgumentException forbiddenCharacter) {
            return null;
        }
        if (headers.contains(HttpHeaderNames.COOKIE)) {
            headers.set(HttpHeaderNames.COOKIE, String.join("; ", headers.getAll(HttpHeaderNames.COOKIE)));
        }
        RequestHead head = new RequestHead(
                sent.method().toString(), String.valueOf(tunnel ? sent.authority() : sent.path()), "HTTP/2.0", headers);
        head.refusal = head.readStream(bodiless, limits);
        return head;
    }

    public static boolean hasPseudoHeader(Http2Headers headers) {
        return headers.names().stream().anyMatch(Http2Headers.PseudoHeaderName::hasPseudoHeaderFormat);
    }

    private static boolean isVisible(CharSequence text) {
        return text.length() > 0 && text.chars().allMatch(c -> c > ' ' && c != 0x7f);
    }

    private @Nullable Refusal readStream(boolean bodiless, HttpLimits.Fixed limits) {
        if (target.length() > limits.maxRequestLine()) {
            return new Refusal(414, "The request's target is too long");
        }
        if (headers.size() > MAX_HEADERS || headerBytes() > limits.maxHeaders()) {
            return TOO_MANY_HEADERS;
        }
        // Netty has checked that the length is a number, and will check it against the data.
        String length = headers.get(HttpHeaderNames.CONTENT_LENGTH);
        bodyLength = bodiless ? 0 : length == null ? CHUNKED : Long.parseLong(length);
        Refusal refused = readTarget();
        return refused != null ? refused : readExpectation();
    }

    /** What the head would take in HTTP/1.1. */
    public int sizeAsText() {
        return method.length() + target.length() + protocol.length() + "  \r\n\r\n".length() + headerBytes();
    }

    private int headerBytes() {
        int size = 0;
        for (Iterator<Map.Entry<CharSequence, CharSequence>> fields = headers.iteratorCharSequence();
                fields.hasNext(); ) {
            Map.Entry<CharSequence, CharSequence> field = fields.next();
            size += field.getKey().length() + field.getValue().length() + ": \r\n".length();
        }
        return size;
    }

    /** For a reason that is not the request's own. */
    public void refuse(int status, String message) {
        refusal = new Refusal(status, message);
        keepAlive = false;
    }

    /** Whether it is {@code OPTIONS *}, which names no resource (RFC 9110, 9.3.7). */
    public boolean asksAboutServer() {
        return target.equals("*");
    }

    public static RequestHead unreadable(String line, Throwable cause) {
        String[] words = line.split(" ", 2);
        boolean two = words.length == 2;
        RequestHead head = new RequestHead(
                two ? words[0] : "-", line.isEmpty() ? "-" : two ? words[1] : line, "-", EmptyHttpHeaders.INSTANCE);
        head.refusal = cause instanceof TooLongHttpLineException
                ? new Refusal(414, "The request line is too long")
                : new Refusal(400, "The request line is malformed");
        return head;
    }

    public static RequestHead timedOut(@Nullable HttpRequest partial) {
        RequestHead head =
                partial == null ? new RequestHead("-", "-", "-", EmptyHttpHeaders.INSTANCE) : new RequestHead(partial);
        head.refusal = new Refusal(408, "The request's headers took too long to arrive");
        return head;
    }

    boolean isHead() {
        return method.equals(HttpMethod.HEAD.name());
    }

    private @Nullable Refusal read(HttpRequest request) {
        if (request.decoderResult().cause() instanceof TooLongHttpHeaderException || headers.size() > MAX_HEADERS) {
            return TOO_MANY_HEADERS;
        }
        if (request.decoderResult().isFailure()) {
            return new Refusal(400, "The request's headers are malformed, or do not tell the length of its body");
        }
        if (request.protocolVersion().majorVersion() != 1
                || !request.protocolVersion().protocolName().equals("HTTP")) {
            return new Refusal(505, "Only HTTP/1.0 and HTTP/1.1 are served");
        }
        http10 = request.protocolVersion().minorVersion() == 0;
        Refusal refused = readTarget();
        refused = refused != null ? refused : readFraming(request);
        keepAlive = refused == null && HttpUtil.isKeepAlive(request);
        return refused;
    }

    private @Nullable Refusal readTarget() {
        Iterator<String> hosts = headers.valueStringIterator(HttpHeaderNames.HOST);
        authority = hosts.hasNext() ? hosts.next() : null;
        if (hosts.hasNext() || (authority == null && !http10)) {
            return new Refusal(400, "The request must have one Host header");
        }
        if (method.equals(HttpMethod.CONNECT.name())) {
            return new Refusal(501, "This server is no proxy");
        }
        String rest = asksAboutServer() && method.equals(HttpMethod.OPTIONS.name()) ? "/" : target;
        if (!rest.startsWith("/")) {
            Matcher absolute = ABSOLUTE.matcher(rest);
            if (!absolute.matches()) {
                return new Refusal(400, "The request's target must start with a slash");
            }
            authority = absolute.group(1);
            rest = absolute.group(2).startsWith("/") ? absolute.group(2) : "/" + absolute.group(2);
        }
        if (authority != null && !isHost(authority)) {
            return new Refusal(400, "The request's host is malformed");
        }
        int mark = rest.indexOf('?');
        path = mark < 0 ? rest : rest.substring(0, mark);
        query = mark < 0 ? null : rest.substring(mark + 1);
        return null;
    }

    private @Nullable Refusal readFraming(HttpRequest request) {
        if (headers.contains(HttpHeaderNames.TRANSFER_ENCODING)) {
            if (http10
                    || !String.join(",", headers.getAll(HttpHeaderNames.TRANSFER_ENCODING))
                            .equalsIgnoreCase("chunked")) {
                return new Refusal(http10 ? 400 : 501, "The only transfer coding is chunked, in HTTP/1.1");
            }
            bodyLength = CHUNKED;
        } else {
            String length = headers.get(HttpHeaderNames.CONTENT_LENGTH);
            bodyLength = length == null ? 0 : HttpUtil.getContentLength(request);
        }
        return readExpectation();
    }

    private @Nullable Refusal readExpectation() {
        String expectation = http10 ? null : headers.get(HttpHeaderNames.EXPECT);
        if (expectation != null && !expectation.equalsIgnoreCase("100-continue")) {
            return new Refusal(417, "The only expectation is 100-continue");
        }
        expectsContinue = expectation != null && bodyLength != 0;
        return null;
    }

    static boolean isHost(String host) {
        for (int i = 0; i < host.length(); i++) {
            char c = host.charAt(i);
            if (c >= 128 || !(Character.isLetterOrDigit(c) || HOST_MARKS.indexOf(c) >= 0)) {
                return false;
            }
        }
        return true;
    }
}
