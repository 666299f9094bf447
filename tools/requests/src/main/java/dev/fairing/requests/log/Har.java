package dev.fairing.requests.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Template;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The requests that a browser has recorded, with their headers and bodies. */
final class Har {
    /** How a file of this kind starts. A line of a JSON log may have an object named "log" too. */
    static final Pattern START =
            Pattern.compile("\\s*\\{\\s*\"log\"\\s*:\\s*\\{\\s*\"(version|creator|browser|pages|entries|comment)\"");

    /** They belong to the browser's connection, and not to the request. */
    private static final Pattern NOT_SENT = Pattern.compile(
            "(?i):.*|host|content-length|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect");

    private static final Pattern ORIGIN = Pattern.compile("(?i)https?://[^/?#]+");
    private static final Set<String> UNREAD = Set.of("content", "timings", "_initiator", "_webSocketMessages");
    private static final int MAX_ORIGINS = 10_000;

    private Har() {}

    /** Gives each entry to the reader until that returns false. The bodies of replies are skipped, not held. */
    static void forEach(JsonParser file, Predicate<JsonNode> reader) throws IOException {
        JsonParser entries = new FilteringParserDelegate(
                file, new JsonPointerBasedFilter("/log/entries"), TokenFilter.Inclusion.ONLY_INCLUDE_ALL, false);
        boolean more = entries.nextToken() == JsonToken.START_ARRAY;
        while (more && file.nextToken() == JsonToken.START_OBJECT) {
            more = reader.test(objectAt(file, 1));
        }
    }

    private static JsonNode objectAt(JsonParser file, int levels) throws IOException {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (String name = file.nextFieldName(); name != null; name = file.nextFieldName()) {
            boolean isObject = file.nextToken() == JsonToken.START_OBJECT;
            if (UNREAD.contains(name)) {
                file.skipChildren();
            } else {
                object.set(name, isObject && levels > 0 ? objectAt(file, levels - 1) : file.readValueAsTree());
            }
        }
        return object;
    }

    /** Empty for an address such as {@code data:}. */
    static String originOf(JsonNode entry) {
        Matcher origin = ORIGIN.matcher(entry.at("/request/url").asText());
        return origin.lookingAt() ? origin.group().toLowerCase(Locale.ROOT).replaceFirst("//.*@", "//") : "";
    }

    /** A page also calls other sites, whose cookies are not for this service. The service is the one that most often gave JSON. */
    static String busiestOrigin(JsonParser file) throws IOException {
        Map<String, Long> scores = new LinkedHashMap<>();
        forEach(file, entry -> {
            boolean json = headersOf(entry.path("response"))
                    .anyMatch(header -> header.getKey().equalsIgnoreCase("Content-Type")
                            && header.getValue().contains("json"));
            scores.merge(originOf(entry), json ? 1L << 32 : 1, Long::sum);
            return scores.size() < MAX_ORIGINS;
        });
        scores.remove("");
        return scores.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
    }

    private static Stream<Map.Entry<String, String>> headersOf(JsonNode message) {
        return message.path("headers")
                .valueStream()
                .map(header -> Map.entry(
                        header.path("name").asText(""), header.path("value").asText("")));
    }

    static @Nullable LogLine lineOf(JsonNode entry) {
        return LogLine.of(
                entry.at("/request/method").asText().toUpperCase(Locale.ROOT),
                entry.at("/request/url").asText(),
                Math.max(0, entry.at("/response/status").asInt()),
                false);
    }

    /**
     * Null if it has no request that can be sent as it was.
     *
     * @param replaced the lower-case names of the headers that the user gives instead
     */
    static @Nullable Entry toEntry(JsonNode entry, Set<String> replaced) {
        JsonNode request = entry.path("request");
        LogLine line = lineOf(entry);
        List<Map.Entry<String, String>> headers = new ArrayList<>(headersOf(request)
                .filter(header -> !NOT_SENT.matcher(header.getKey()).matches()
                        && !replaced.contains(header.getKey().toLowerCase(Locale.ROOT)))
                .toList());
        JsonNode posted = request.path("postData");
        String type = posted.path("mimeType").asText();
        if (!type.isEmpty()
                && !replaced.contains("content-type")
                && headers.stream().noneMatch(header -> header.getKey().equalsIgnoreCase("Content-Type"))) {
            headers.add(Map.entry("Content-Type", type));
        }
        byte[] body = bodyOf(posted);
        boolean sendable = headers.stream()
                .allMatch(header -> header.getKey().matches("[\\w!#$%&'*+.^`|~-]+")
                        && header.getValue().matches("(\\S\\P{Cntrl}*)?"));
        return line == null
                        || body == null
                        || !sendable
                        || (body.length == 0 && request.path("bodySize").asLong() > 0)
                ? null
                : line.toEntry(headers, body);
    }

    /** Null if the file has only a part of it, as of an upload. */
    private static byte @Nullable [] bodyOf(JsonNode posted) {
        String text = posted.path("text").asText();
        if (posted.path("encoding").asText().equals("base64")) {
            return text.matches("[A-Za-z\\d+/]*={0,2}") && text.length() % 4 == 0
                    ? Base64.getDecoder().decode(text)
                    : null;
        }
        if (!text.isEmpty() || posted.path("params").isEmpty()) {
            return text.getBytes(UTF_8);
        }
        return posted.path("mimeType").asText().startsWith("multipart/")
                ? null
                : posted.path("params")
                        .valueStream()
                        .map(field -> Template.Escape.URL.apply(
                                        field.path("name").asText()) + "="
                                + Template.Escape.URL.apply(field.path("value").asText()))
                        .collect(Collectors.joining("&"))
                        .getBytes(UTF_8);
    }
}
