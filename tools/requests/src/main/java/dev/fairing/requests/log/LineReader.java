package dev.fairing.requests.log;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the request in each line of one log. A line may be text, JSON, pairs like {@code method=GET}, or one of those inside another. */
final class LineReader {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MAX_WRAPPERS = 3;
    private static final Pattern COLOUR = Pattern.compile("\u001b\\[[\\d;]*m");
    private static final Pattern PAIR =
            Pattern.compile("(?<![^\\s])([\\w.-]{1,60})[=:](?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|(\\S*))");
    private static final String COLUMNS = "#Fields:";

    /** The names in a W3C log, as of CloudFront or IIS, which a comment gives. */
    private List<String> columns = List.of();

    /** Returns whether the line is empty or a comment. */
    boolean skips(String line) {
        if (line.regionMatches(true, 0, COLUMNS, 0, COLUMNS.length())) {
            columns = List.of(line.substring(COLUMNS.length()).strip().split("\\s+", -1));
        }
        return line.isEmpty() || line.startsWith("#");
    }

    /** Null if it has no request. */
    @Nullable
    LogLine parse(String line) {
        if (columns.isEmpty()) {
            return parse(line, MAX_WRAPPERS);
        }
        String[] values = line.split("\\s+", -1);
        NamedFields fields = new NamedFields();
        for (int i = 0; i < Math.min(values.length, columns.size()); i++) {
            fields.add(columns.get(i), values[i]);
        }
        return fields.toRequest();
    }

    private static @Nullable LogLine parse(String given, int wrappers) {
        String line = COLOUR.matcher(given).replaceAll("");
        // Whatever stands before JSON is a prefix, as of Kubernetes or Compose, unless a request begins there.
        int brace = line.indexOf('{');
        LogLine text = brace == 0 ? null : TextLines.parse(line);
        JsonNode json = brace < 0 || (text != null && line.lastIndexOf(text.method() + " ", brace) >= 0)
                ? null
                : jsonOf(line.substring(brace));
        if (json != null) {
            return fromJson(json, wrappers);
        }
        if (text != null) {
            return text;
        }
        NamedFields pairs = new NamedFields();
        PAIR.matcher(line)
                .results()
                .forEach(pair -> pairs.add(pair.group(1), requireNonNullElse(pair.group(2), pair.group(3))));
        LogLine found = pairs.toRequest();
        return found != null && found.status() != 0 ? found : null;
    }

    private static @Nullable JsonNode jsonOf(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException notJson) {
            return null;
        }
    }

    static @Nullable LogLine fromJson(JsonNode json) {
        return fromJson(json, MAX_WRAPPERS);
    }

    private static @Nullable LogLine fromJson(JsonNode json, int wrappers) {
        NamedFields fields = new NamedFields();
        fields.add("", json);
        LogLine own = fields.toRequest();
        return own != null || wrappers == 0
                ? own
                : fields.texts()
                        .flatMap(inner -> Stream.ofNullable(parse(inner.strip(), wrappers - 1)))
                        .findFirst()
                        .orElse(null);
    }
}
