package dev.fairing.requests.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairing.requests.Template;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the method, target and status among the named fields of one record, whatever its maker calls them. A field counts for
 * what its value looks like, and its name decides between several that look alike.
 */
final class NamedFields {
    private static final Pattern METHOD = Pattern.compile("(?i)" + LogLine.METHODS);
    private static final Pattern REQUEST_LINE = Pattern.compile("([A-Z]{3,20}) (\\S+) HTTP/[\\d.]+");
    private static final Pattern TARGET = Pattern.compile("(?is)(/|https?://).*");
    private static final Pattern STATUS = Pattern.compile("[1-5]\\d\\d");

    /** Fields about something else than the request that the client sent, or its reply. */
    private static final Pattern ABOUT_ANOTHER = Pattern.compile(
            "refer|origin(?!al)|location|redirect|upstream|backend|header|cookie|agent|file|route|pattern|template|kubernetes|labels|stack|(params|parameters|attributes)/");

    /** Endings of a target's name, the likeliest first. */
    private static final List<String> TARGET_NAMES =
            List.of("pathquery", "requesturi", "original", "target", "url", "uri", "path", "stem", "request", "");

    private static final Pattern QUERY_NAME = Pattern.compile(".*(query|querystring|args)");

    private static final Map<String, Pattern> NAMES = new ConcurrentHashMap<>();

    /** By the names on the way to each, in lower case, with a slash between them and no other sign. */
    private final Map<String, String> fields = new LinkedHashMap<>();

    private final StringJoiner parameters = new StringJoiner("&");

    void add(String name, String value) {
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z/]", "");
        if (!ABOUT_ANOTHER.matcher(plain).find() && !value.isEmpty() && !value.equals("-")) {
            fields.putIfAbsent(plain, value);
        }
    }

    void add(String name, JsonNode value) {
        if (value.isObject() && name.matches("(?i)/(params|(request)?_?parameters)")) {
            value.properties()
                    .forEach(parameter -> (parameter.getValue().isArray()
                                    ? parameter.getValue().valueStream()
                                    : Stream.of(parameter.getValue()))
                            .forEach(each -> parameters.add(Template.Escape.URL.apply(parameter.getKey()) + "="
                                    + Template.Escape.URL.apply(each.asText()))));
        } else if (value.isObject()) {
            value.properties().forEach(field -> add(name + "/" + field.getKey(), field.getValue()));
        } else if (value.isValueNode() && !value.isNull()) {
            add(name, value.asText());
        }
    }

    /** The values in which a wrapper, such as Docker's, may hold a whole line. */
    Stream<String> texts() {
        return fields.values().stream().filter(value -> value.length() > "GET / 200".length());
    }

    @Nullable
    LogLine toRequest() {
        Optional<String> status = find("status|code", STATUS);
        int code = status.map(Integer::parseInt).orElse(0);
        Matcher whole = REQUEST_LINE.matcher(find("", REQUEST_LINE).orElse(""));
        if (whole.matches()) {
            return LogLine.of(whole.group(1), TextLines.unescaped(whole.group(2)), code, false);
        }
        Optional<String> method =
                find("method|verb", METHOD).or(() -> find("", METHOD).filter(word -> status.isPresent()));
        Optional<String> target = target();
        if (method.isEmpty() || target.isEmpty()) {
            return null;
        }
        String query = fields.entrySet().stream()
                .filter(field -> QUERY_NAME.matcher(field.getKey()).matches()
                        && !field.getValue().startsWith("/"))
                .map(field -> field.getValue().replaceFirst("^\\?", ""))
                .findFirst()
                .orElse(parameters.toString());
        boolean hasQuery = target.get().contains("?");
        return LogLine.of(
                method.get().toUpperCase(Locale.ROOT),
                hasQuery || query.isEmpty() ? target.get() : target.get() + "?" + query,
                code,
                !hasQuery && query.isEmpty() && fields.containsKey("/uri") && !fields.containsKey("/pathquery"));
    }

    /** Where one field has the path and another adds the query, the longer counts. */
    private Optional<String> target() {
        return TARGET_NAMES.stream()
                .flatMap(name -> find(name + "$", TARGET).stream())
                .findFirst()
                .map(best -> fields.values().stream()
                        .filter(other -> TARGET.matcher(other).matches() && other.contains(best + "?"))
                        .findFirst()
                        .orElse(best));
    }

    private Optional<String> find(String inName, Pattern value) {
        Pattern name = NAMES.computeIfAbsent(inName, Pattern::compile);
        return fields.entrySet().stream()
                .filter(field -> value.matcher(field.getValue()).matches()
                        && name.matcher(field.getKey()).find())
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
