package dev.fairing.load.mix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The request of one line of an access log.
 *
 * @param status 0 if the line has none
 * @param lacksQuery whether the format leaves the query out
 */
record LogLine(String method, String target, int status, boolean lacksQuery) {
    private static final ObjectMapper JSON = new ObjectMapper();
    /** The common and combined formats and Dropwizard's default all have the request and its status after the time. */
    private static final Pattern TEXT =
            Pattern.compile("] +\"([A-Z]{1,20}) (\\S+?)(?: HTTP/[\\d.]+)?\" +(\\d{3}|-)(?:\\s|$)");
    /** Apache and nginx escape quotes, backslashes and bytes that are not ASCII. */
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|([\"\\\\]))");

    private static final Pattern NOT_FOR_A_TARGET = Pattern.compile("[^!-~]");
    private static final Pattern OTHER_HOST = Pattern.compile("(?i)^https?://[^/?]*/?");
    private static final Pattern METHOD = Pattern.compile("[A-Z]{1,20}");
    /** A segment that is likely to be an id: a number, or a long word with a digit. */
    private static final Pattern ID = Pattern.compile("(?<=/)(\\d+|(?=[^/]*\\d)[^/]{8,})(?=/|$)");

    /**
     * Returns null if the line is in no known format.
     *
     * @param line with a character for each byte
     */
    static @Nullable LogLine parse(String line) {
        if (line.startsWith("{")) {
            return fromJson(line);
        }
        Matcher text = TEXT.matcher(line);
        if (!text.find()) {
            return null;
        }
        String target = ESCAPE.matcher(text.group(2))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group(2)
                                : Character.toString(Integer.parseInt(escape.group(1), 16))));
        return of(text.group(1), target, text.group(3).equals("-") ? 0 : Integer.parseInt(text.group(3)), false);
    }

    private static @Nullable LogLine fromJson(String line) {
        JsonNode fields;
        try {
            fields = JSON.readTree(line.getBytes(ISO_8859_1));
        } catch (IOException notJson) {
            return null;
        }
        // The field "url" is the whole request line.
        String[] requestLine = fields.path("url").asText().split(" ", -1);
        boolean whole = requestLine.length == 3;
        String target = fields.path("pathQuery")
                .asText(whole ? requestLine[1] : fields.path("uri").asText() + queryOf(fields.path("params")));
        return of(
                fields.path("method").asText(whole ? requestLine[0] : ""),
                new String(target.getBytes(UTF_8), ISO_8859_1),
                fields.path("status").asInt(),
                !whole && !fields.has("pathQuery") && !fields.has("params"));
    }

    private static String queryOf(JsonNode parameters) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        parameters
                .properties()
                .forEach(parameter -> parameter
                        .getValue()
                        .forEach(value -> query.add(Template.Escape.URL.apply(parameter.getKey()) + "="
                                + Template.Escape.URL.apply(value.asText()))));
        return query.toString();
    }

    /** A target that names a host loses it, so that a log can never send a request elsewhere. */
    private static @Nullable LogLine of(String method, String logged, int status, boolean lacksQuery) {
        String target = NOT_FOR_A_TARGET
                .matcher(OTHER_HOST.matcher(logged).replaceFirst("/"))
                .replaceAll(other -> String.format("%%%02X", (int) other.group().charAt(0)));
        return METHOD.matcher(method).matches() && target.startsWith("/")
                ? new LogLine(method, target, status, lacksQuery)
                : null;
    }

    /** Requests that differ only in their ids and queries share a name. One that was refused may be refused again. */
    Entry toEntry() {
        Request request = new Request(method, target, List.of(), new byte[0]);
        int query = target.indexOf('?');
        return new Entry(
                method + " "
                        + ID.matcher(query < 0 ? target : target.substring(0, query))
                                .replaceAll("{id}"),
                method,
                1,
                status / 100 == 4
                        ? new Check(Check.USUAL.status().or(actual -> actual == status), null, false)
                        : Check.USUAL,
                false,
                (server, values) -> request);
    }
}
