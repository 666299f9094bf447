package dev.fairing.netty;

import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.util.Iterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's line and headers, and what RFC 9112 makes of them: its framing, its persistence, or a refusal. */
final class RequestHead {
    record Refusal(int status, String message) {}

    static final long CHUNKED = -1;

    private static final int MAX_HEADERS = 256;
    private static final Pattern ABSOLUTE = Pattern.compile("(?i)https?://([^/?]+)(.*)");
    private static final String HOST_MARKS = "-._~:[]%!$&'()*+,;=";

    final String method;
    final String target;
    final String protocol;
    final HttpHeaders headers;
    String path = "/";

    @Nullable
    String query;

    @Nullable
    String authority;

    long bodyLength;
    boolean http10;
    boolean keepAlive;
    boolean expectsContinue;

    @Nullable
    Refusal refusal;

    private RequestHead(String method, String target, String protocol, HttpHeaders headers) {
        this.method = method;
        this.target = target;
        this.protocol = protocol;
        this.headers = headers;
    }

    private RequestHead(HttpRequest request) {
        this(request.method().name(), request.uri(), request.protocolVersion().text(), request.headers());
    }

    static RequestHead of(HttpRequest request) {
        RequestHead head = new RequestHead(request);
        head.refusal = head.read(request);
        return head;
    }

    static RequestHead unreadable(String line, Throwable cause) {
        String[] words = line.split(" ", 2);
        boolean two = words.length == 2;
        RequestHead head = new RequestHead(
                two ? words[0] : "-", line.isEmpty() ? "-" : two ? words[1] : line, "-", EmptyHttpHeaders.INSTANCE);
        head.refusal = cause instanceof TooLongHttpLineException
                ? new Refusal(414, "The request line is too long")
                : new Refusal(400, "The request line is malformed");
        return head;
    }

    static RequestHead timedOut(@Nullable HttpRequest partial) {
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
            return new Refusal(431, "The request's headers are too large or too many");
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
        String rest = target;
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
        String expectation = http10 ? null : headers.get(HttpHeaderNames.EXPECT);
        if (expectation != null && !expectation.equalsIgnoreCase("100-continue")) {
            return new Refusal(417, "The only expectation is 100-continue");
        }
        expectsContinue = expectation != null && bodyLength != 0;
        return null;
    }

    private static boolean isHost(String host) {
        for (int i = 0; i < host.length(); i++) {
            char c = host.charAt(i);
            if (c >= 128 || !(Character.isLetterOrDigit(c) || HOST_MARKS.indexOf(c) >= 0)) {
                return false;
            }
        }
        return true;
    }
}
