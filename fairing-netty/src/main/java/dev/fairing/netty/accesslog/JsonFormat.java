package dev.fairing.netty.accesslog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.RouteName;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A JSON object on each line, in ASCII. The fields that Dropwizard's JSON log has too have its names. */
final class JsonFormat implements LineFormat {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[] TIMESTAMP = "{\"timestamp\":\"".getBytes(US_ASCII);
    private static final byte[] REMOTE_ADDRESS = key("remoteAddress");
    private static final byte[] REMOTE_USER = key("remoteUser");
    private static final byte[] METHOD = key("method");
    private static final byte[] PATH = key("uri");
    private static final byte[] PATH_QUERY = key("pathQuery");
    private static final byte[] PROTOCOL = key("protocol");
    private static final byte[] ROUTE = key("route");
    private static final byte[] STATUS = key("status");
    private static final byte[] CONTENT_LENGTH = key("contentLength");
    private static final byte[] REQUEST_TIME = key("requestTime");
    private static final byte[] USER_AGENT = key("userAgent");
    private static final byte[] REQUEST_ID = key("requestId");
    private static final byte[] TRACE_ID = key("traceId");

    private final TimestampField time;

    JsonFormat(ZoneId zone) {
        time = TimestampField.of(List.of("yyyy-MM-dd'T'HH:mm:ss.SSSXXX"), zone);
    }

    private static byte[] key(String name) {
        return (",\"" + name + "\":").getBytes(US_ASCII);
    }

    @Override
    public void write(FinishedExchange exchange, long nowMillis, LineBuffer out) {
        out.put(TIMESTAMP);
        time.write(exchange, nowMillis, out);
        out.put('"');
        String target = exchange.target();
        int query = target.indexOf('?');
        RouteName route = exchange.route();
        text(REMOTE_ADDRESS, exchange.remoteAddress(), false, out);
        text(REMOTE_USER, exchange.user(), false, out);
        text(METHOD, exchange.method(), true, out);
        text(PATH, query < 0 ? target : target.substring(0, query), true, out);
        text(PATH_QUERY, target, true, out);
        text(PROTOCOL, exchange.protocol(), true, out);
        text(ROUTE, route == null ? null : route.template(), false, out);
        number(STATUS, exchange.status(), out);
        number(CONTENT_LENGTH, exchange.bodyBytes(), out);
        long micros = Math.max(0, exchange.durationNanos() / 1_000);
        number(REQUEST_TIME, micros / 1_000, out);
        out.put('.');
        for (int digit = 100; digit > 0; digit /= 10) {
            out.put((char) ('0' + micros / digit % 10));
        }
        text(USER_AGENT, exchange.requestHeader("User-Agent"), true, out);
        text(REQUEST_ID, exchange.requestId(), false, out);
        text(TRACE_ID, exchange.traceId(), false, out);
        out.put('}');
        out.put('\n');
    }

    private static void number(byte[] key, long value, LineBuffer out) {
        out.put(key);
        out.putCount(Math.max(0, value));
    }

    /** @param fromWire whether the text has a char for each byte that the client sent */
    private static void text(byte[] key, @Nullable String value, boolean fromWire, LineBuffer out) {
        if (value == null) {
            return;
        }
        out.put(key);
        if (out.putQuotedIfPlain(value)) {
            return;
        }
        out.put('"');
        (fromWire ? decoded(value) : value).chars().forEach(c -> {
            if (Escaping.QUOTED_BYTES.passes(c)) {
                out.put((char) c);
            } else {
                out.put(("\\u" + HEX.toHexDigits((char) c)).getBytes(US_ASCII));
            }
        });
        out.put('"');
    }

    /** Bytes that are not UTF-8 stay as they are, which reads them as ISO-8859-1 and loses none. */
    private static String decoded(String bytes) {
        String text = new String(bytes.getBytes(ISO_8859_1), UTF_8);
        return text.indexOf('\ufffd') < 0 ? text : bytes;
    }
}
