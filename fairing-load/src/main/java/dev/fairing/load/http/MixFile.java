package dev.fairing.load.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.fairing.load.address.Url;
import dev.fairing.load.run.LoadException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a weighted list of requests from YAML or JSON. */
public final class MixFile {
    private static final List<String> KEYS = List.of("path", "method", "weight", "headers", "body", "bodyFile");
    private static final int MAX_REQUESTS = 10_000;
    private static final ObjectMapper YAML = YAMLMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private MixFile() {}

    public static List<Request> read(Path file, Url base) {
        JsonNode list = parse(file);
        if (!list.isArray() || list.isEmpty() || list.size() > MAX_REQUESTS) {
            throw new LoadException(file + " must be a list of 1 to 10,000 requests, each such as '- path: /items'.");
        }
        List<Request> requests = new ArrayList<>();
        for (JsonNode entry : list) {
            try {
                requests.add(request(fields(entry), file, base));
            } catch (LoadException e) {
                throw new LoadException(file + ", request " + (requests.size() + 1) + ": " + e.getMessage());
            }
        }
        requests.removeIf(request -> request.weight() == 0);
        if (requests.isEmpty()) {
            throw new LoadException(file + " has no request with a weight above 0.");
        }
        return requests;
    }

    private static JsonNode parse(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return YAML.readTree(in);
        } catch (JsonProcessingException e) {
            // The parser's message alternates its findings with indented quotes of the file.
            String findings = e.getOriginalMessage()
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith(" "))
                    .collect(Collectors.joining(", "));
            throw new LoadException(file
                    + (e.getLocation() == null
                            ? ""
                            : ", line " + e.getLocation().getLineNr()) + ": not a YAML list in UTF-8: " + findings);
        } catch (IOException e) {
            throw new LoadException("Cannot read " + file, e);
        }
    }

    private static Map<String, JsonNode> fields(JsonNode entry) {
        if (!entry.isObject()) {
            throw new LoadException("It must have keys, as in 'path: /items'.");
        }
        Map<String, JsonNode> fields = new HashMap<>();
        for (Map.Entry<String, JsonNode> field : entry.properties()) {
            String key = KEYS.stream()
                    .filter(field.getKey().strip()::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> new LoadException(
                            "There is no key '" + field.getKey() + "'. Choose from " + String.join(", ", KEYS) + "."));
            if (fields.put(key, field.getValue()) != null) {
                throw new LoadException("The key " + key + " is given twice.");
            }
        }
        fields.values().removeIf(JsonNode::isNull);
        return fields;
    }

    private static Request request(Map<String, JsonNode> fields, Path file, Url base) {
        JsonNode body = fields.get("body");
        String bodyFile = text(fields, "bodyFile");
        if (body != null && bodyFile != null) {
            throw new LoadException("It has both body and bodyFile. Keep one.");
        }
        byte[] bytes = bodyFile != null
                ? Request.bodyFrom(file.resolveSibling(bodyFile))
                : body == null
                        ? new byte[0]
                        : (body.isContainerNode() ? body.toString() : requireNonNull(text(fields, "body")))
                                .getBytes(UTF_8);
        String path = text(fields, "path");
        String method = requireNonNullElse(text(fields, "method"), body == null && bodyFile == null ? "GET" : "POST");
        Request request = new Request(
                method.strip().toUpperCase(Locale.ROOT),
                path == null ? base.target() : base.targetOf(path.strip()),
                headers(fields.get("headers")),
                bytes,
                weight(fields.get("weight")));
        return body != null && body.isContainerNode()
                ? request.withDefaults(List.of(Map.entry("Content-Type", "application/json")))
                : request;
    }

    private static @Nullable String text(Map<String, JsonNode> fields, String key) {
        JsonNode value = fields.get(key);
        return value == null ? null : text(value, key);
    }

    /** YAML has already turned 1.10 into 1.1 and 010 into 8, so only quoted numbers are sure to be what was written. */
    private static String text(JsonNode value, String name) {
        if (!value.isTextual()) {
            throw new LoadException("The value of " + name + " is not text. Put it in quotes.");
        }
        return value.textValue();
    }

    private static List<Map.Entry<String, String>> headers(@Nullable JsonNode headers) {
        if (headers == null) {
            return List.of();
        }
        if (!headers.isObject()) {
            throw new LoadException("Its headers must be names with values, as in 'Accept: text/html'.");
        }
        return headers.properties().stream()
                .map(header -> Map.entry(
                        header.getKey().strip(),
                        header.getValue().isNull()
                                ? ""
                                : text(header.getValue(), header.getKey()).strip()))
                .toList();
    }

    private static double weight(@Nullable JsonNode weight) {
        double value = weight == null ? 1 : weight.isBoolean() ? -1 : weight.asDouble(-1);
        if (!(value >= 0 && value <= 1e9)) {
            throw new LoadException("Its weight is " + weight + ". Give a number from 0 to 1,000,000,000.");
        }
        return value;
    }
}
