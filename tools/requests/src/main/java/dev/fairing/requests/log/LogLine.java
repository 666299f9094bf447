package dev.fairing.requests.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.requests.Check;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Request;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.files.TextFile;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The request of one line of an access log.
 *
 * @param status 0 if the line has none
 * @param lacksQuery whether it is in a format that records queries only on request, and has none
 */
record LogLine(String method, String target, int status, boolean lacksQuery) {
    /** Words that a log may have for a method. Any other word in capitals counts only inside a whole request line. */
    static final String METHODS = "GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|TRACE";

    private static final Pattern NOT_FOR_A_TARGET = Pattern.compile("[^!-~]+");
    private static final Pattern OTHER_HOST = Pattern.compile("(?i)^(https?|wss?)://[^/?]*/?");
    private static final Pattern METHOD = Pattern.compile("[A-Z]{1,20}");

    /** A segment that is likely to be an id: a number, or a long word with a digit. */
    private static final Pattern ID = Pattern.compile("(?<=/)(\\d+|(?=[^/]*\\d)[^/]{8,})(?=/|$)");

    /** Null if that is no request. A target that names a host loses it, so that a log can never send a request elsewhere. */
    static @Nullable LogLine of(String method, String logged, int status, boolean lacksQuery) {
        String target = NOT_FOR_A_TARGET
                .matcher(OTHER_HOST.matcher(logged).replaceFirst("/").replaceFirst("(?s)#.*", ""))
                .replaceAll(other -> HexFormat.of()
                        .withPrefix("%")
                        .withUpperCase()
                        .formatHex(other.group().getBytes(UTF_8)));
        return METHOD.matcher(method).matches() && target.startsWith("/") && logged.indexOf(TextFile.UNDECODED) < 0
                ? new LogLine(method, target, status, lacksQuery)
                : null;
    }

    /** Requests that differ only in their ids and parameters share a name. */
    Entry toEntry(List<Map.Entry<String, String>> headers, byte[] body) {
        Request request = new Request(method, target, headers, body);
        String path = target.split("\\?", 2)[0].replaceAll(";[^/]*", "");
        return new Entry(
                Secrets.hide(method + " " + ID.matcher(path).replaceAll("{id}")),
                method,
                1,
                Check.ofLogged(status),
                false,
                (server, values) -> request);
    }
}
