package dev.fairing.netty.http1;

import dev.fairing.netty.request.RequestHead;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderNames;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaderValues;
import dev.fairing.shaded.io.netty.handler.codec.http.HttpHeaders;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a request head that Netty has accepted is spelt in the one way that every parser reads alike. Netty
 * mends some oddities silently, such as a folded header, for which Jetty refuses the request.
 */
final class UsualHeads {
    private static final Pattern HOST = Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::([1-9]\\d{0,4}))?");

    /** Nearly all requests name the same host. Any thread may replace this. */
    private static String lastUsualHost = "localhost";

    private UsualHeads() {}

    /** @param bytes holds the head as it was sent, between the two indexes */
    static boolean isUsual(RequestHead head, ByteBuf bytes, int from, int to) {
        int start = from;
        while (bytes.getByte(start) == '\r' && bytes.getByte(start + 1) == '\n') {
            start += 2;
        }
        int target = start + head.method.length() + 1;
        int protocol = target + head.target.length() + 1;
        int headers = protocol + "HTTP/1.1\r\n".length();
        return headers < to
                && isUsualMethod(head.method)
                && bytes.getByte(start) == head.method.charAt(0)
                && bytes.getByte(target - 1) == ' '
                && bytes.getByte(protocol - 1) == ' '
                && bytes.getInt(protocol) == ('H' << 24 | 'T' << 16 | 'T' << 8 | 'P')
                && bytes.getByte(headers - 1) == '\n'
                && (head.http10 || head.protocol.equals("HTTP/1.1"))
                && !head.asksAboutServer()
                && hasNoControls(head.target)
                && countLines(bytes, headers, to) == head.headers.size()
                && isUsualHost(head.headers.get(HttpHeaderNames.HOST))
                && hasUsualUpgrade(head.headers);
    }

    /** The JDK's client offers HTTP/2 in this way with every request, and that offer is simply not taken up. */
    private static boolean hasUsualUpgrade(HttpHeaders headers) {
        return !headers.contains(HttpHeaderNames.UPGRADE)
                || (headers.getAll(HttpHeaderNames.UPGRADE).equals(List.of("h2c"))
                        && headers.containsValue(HttpHeaderNames.CONNECTION, HttpHeaderValues.UPGRADE, true));
    }

    private static boolean isUsualHost(@Nullable String host) {
        if (host == null || host.equals(lastUsualHost)) {
            return true;
        }
        Matcher parts = HOST.matcher(host);
        boolean usual = parts.matches() && (parts.group(1) == null || Integer.parseInt(parts.group(1)) <= 65535);
        lastUsualHost = usual ? host : lastUsualHost;
        return usual;
    }

    private static boolean isUsualMethod(String method) {
        for (int i = 0; i < method.length(); i++) {
            if (method.charAt(i) < 'A' || method.charAt(i) > 'Z') {
                return false;
            }
        }
        return true;
    }

    private static boolean hasNoControls(String target) {
        for (int i = 0; i < target.length(); i++) {
            if (target.charAt(i) <= ' ' || target.charAt(i) == 0x7f) {
                return false;
            }
        }
        return true;
    }

    /** The header lines before the empty one, or -1 if one starts with white space. */
    private static int countLines(ByteBuf bytes, int from, int to) {
        int lines = 0;
        for (int line = from; line < to - "\r\n".length(); line = bytes.indexOf(line, to, (byte) '\n') + 1) {
            if (bytes.getByte(line) <= ' ') {
                return -1;
            }
            lines++;
        }
        return lines;
    }
}
