package dev.fairing.netty.accesslog;

import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.RouteName;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What each word of a pattern writes. All but {@code %elapsedMicros} and {@code %route} come from logback-access. */
final class Words {
    private static final String VALID = "%h %clientHost %a %remoteIP %l %u %user %t %date %r %requestURL"
            + " %m %requestMethod %U %requestURI %q %queryString %H %protocol %s %statusCode %b %B %bytesSent"
            + " %D %elapsedTime %T %elapsedSeconds %elapsedMicros %i{Name} %header{Name} %responseHeader{Name}"
            + " %localPort %route %n";
    private static final Pattern HEADER_NAME = Pattern.compile("[-!#$%&'*+.^_`|~0-9A-Za-z]+");

    private Words() {}

    /**
     * Returns the field for a word.
     *
     * @param quoted whether the word stands between double quotes, where a space cannot end it
     * @throws IllegalArgumentException with the rest of a sentence whose subject is the word
     */
    static Field field(String word, List<String> options, boolean quoted, ZoneId zone) {
        Escaping bytes = quoted ? Escaping.QUOTED_BYTES : Escaping.BYTES;
        return switch (word) {
            case "t", "date" -> {
                if (options.size() > 3) {
                    throw new IllegalArgumentException("has too many options. Give at most {format,zone,locale}");
                }
                yield TimestampField.of(options, zone);
            }
            case "i", "header" -> {
                String name = headerName(word, options);
                yield (e, now, out) -> text(e.requestHeader(name), bytes, out);
            }
            case "responseHeader" -> {
                String name = headerName(word, options);
                // For this one word, logback-access writes "null" and not a dash.
                yield (e, now, out) -> text(Objects.requireNonNullElse(e.responseHeader(name), "null"), bytes, out);
            }
            default -> {
                Field field = plainField(word, quoted ? Escaping.QUOTED_UNICODE : Escaping.UNICODE);
                requireNoOptions(options);
                yield field;
            }
        };
    }

    static void requireNoOptions(List<String> options) {
        if (!options.isEmpty()) {
            throw new IllegalArgumentException("takes no options. Remove them, or put \\_ before a literal brace");
        }
    }

    private static Field plainField(String word, Escaping unicode) {
        return switch (word) {
            case "h", "clientHost", "a", "remoteIP" -> (e, now, out) -> text(e.remoteAddress(), Escaping.BYTES, out);
            case "l" -> (e, now, out) -> out.put('-');
            case "u", "user" -> (e, now, out) -> text(e.user(), unicode, out);
            case "r", "requestURL" -> (e, now, out) -> requestLine(e, out);
            case "m", "requestMethod" -> (e, now, out) -> text(e.method(), Escaping.BYTES, out);
            case "U", "requestURI" -> (e, now, out) -> path(e.target(), out);
            case "q", "queryString" -> (e, now, out) -> query(e.target(), out);
            case "H", "protocol" -> (e, now, out) -> text(e.protocol(), Escaping.BYTES, out);
            case "s", "statusCode" -> (e, now, out) -> out.putCount(e.status());
            case "b", "B", "bytesSent" -> (e, now, out) -> out.putCount(e.bodyBytes());
            case "T", "elapsedSeconds" -> (e, now, out) -> out.putCount(e.durationNanos() / 1_000_000_000);
            case "D", "elapsedTime" -> (e, now, out) -> out.putCount(e.durationNanos() / 1_000_000);
            case "elapsedMicros" -> (e, now, out) -> out.putCount(e.durationNanos() / 1_000);
            case "localPort" -> (e, now, out) -> out.putCount(e.localPort());
            case "route" -> (e, now, out) -> route(e.route(), unicode, out);
            default ->
                throw new IllegalArgumentException("is not a known word. Use one of " + VALID
                        + ". To follow a word with a letter or digit, put \\_ between them");
        };
    }

    private static String headerName(String word, List<String> options) {
        if (options.size() != 1 || !HEADER_NAME.matcher(options.get(0)).matches()) {
            throw new IllegalArgumentException("needs the name of one header, as in %" + word + "{Content-Type}");
        }
        return options.get(0);
    }

    private static void requestLine(FinishedExchange exchange, LineBuffer out) {
        text(exchange.method(), Escaping.BYTES, out);
        out.put(' ');
        text(exchange.target(), Escaping.BYTES, out);
        out.put(' ');
        text(exchange.protocol(), Escaping.BYTES, out);
    }

    private static void path(String target, LineBuffer out) {
        int end = queryStart(target);
        if (end == 0) {
            out.put('-');
        } else {
            out.putEscaped(target, 0, end, Escaping.BYTES);
        }
    }

    private static void query(String target, LineBuffer out) {
        out.putEscaped(target, queryStart(target), target.length(), Escaping.BYTES);
    }

    private static int queryStart(String target) {
        int mark = target.indexOf('?');
        return mark < 0 ? target.length() : mark;
    }

    private static void route(@Nullable RouteName route, Escaping escaping, LineBuffer out) {
        text(route == null ? null : route.template(), escaping, out);
    }

    private static void text(@Nullable String value, Escaping escaping, LineBuffer out) {
        // Without quotes an empty field would vanish, and the next would be read in its place.
        if (value == null || (value.isEmpty() && !escaping.isQuoted())) {
            out.put('-');
        } else {
            out.putEscaped(value, 0, value.length(), escaping);
        }
    }
}
