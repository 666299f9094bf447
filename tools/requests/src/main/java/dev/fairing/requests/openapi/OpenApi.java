package dev.fairing.requests.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Check;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Leftovers;
import dev.fairing.requests.Mix;
import dev.fairing.requests.Values;
import dev.fairing.requests.files.TextFile;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes requests from the examples of a document in OpenAPI 3 or Swagger 2. An operation that cannot be completed is listed. */
public final class OpenApi {
    /** For one operation, however many named examples it has. */
    private static final int MAX_EXAMPLES = 20;

    private static final Set<String> METHODS =
            Set.of("GET", "HEAD", "OPTIONS", "TRACE", "POST", "PUT", "PATCH", "DELETE");

    /** OpenAPI says to ignore a body on these methods, and parameters for these headers. */
    private static final Set<String> WITHOUT_BODY = Set.of("GET", "HEAD", "OPTIONS", "TRACE");

    private static final Set<String> IGNORED = Set.of("header accept", "header content-type", "header authorization");

    private final String name;
    private final Part document;

    private OpenApi(String name, Part document) {
        if (document.get("openapi").or(document.get("swagger")).isMissing()
                || document.get("paths").isMissing()) {
            throw new ToolException(name
                    + " is not an OpenAPI or Swagger document: it needs the keys 'openapi' or 'swagger', and 'paths'.");
        }
        this.name = name;
        this.document = document;
    }

    /** References to other local files are followed. */
    public static Mix read(Path file) {
        return new OpenApi(file.toString(), new Documents().read(file)).toMix();
    }

    /** For a document from a server. Only references within it are followed. */
    public static Mix read(String name, byte[] served) {
        String text = TextFile.read(name, new ByteArrayInputStream(served), Documents.MAX_CHARACTERS);
        return new OpenApi(name, new Documents().parse(name, text, null)).toMix();
    }

    private Mix toMix() {
        List<Entry> entries = new ArrayList<>();
        Leftovers leftovers = new Leftovers("Operations of " + name + " that could not be called", 10_000);
        BiConsumer<String, Runnable> attempt = (route, reading) -> {
            try {
                reading.run();
            } catch (ToolException e) {
                leftovers.addRoute(route + ": " + e.getMessage());
            }
        };
        attempt.accept(
                "paths",
                () -> document.get("paths")
                        .followed()
                        .fields()
                        .forEach((path, given) -> attempt.accept(path, () -> {
                            Part item = given.followed();
                            item.fields().forEach((key, operation) -> {
                                String method = key.toUpperCase(Locale.ROOT);
                                if (METHODS.contains(method) && !path.startsWith("x-")) {
                                    attempt.accept(
                                            method + " " + path,
                                            () -> entries.addAll(entriesOf(method, path, item, operation.followed())));
                                }
                            });
                        })));
        return new Mix(entries, Values.NONE, leftovers);
    }

    /** The n-th request takes the n-th example of each parameter and of the body, or the last that there is. */
    private List<Entry> entriesOf(String method, String path, Part item, Part operation) {
        Map<String, Part> declared = new LinkedHashMap<>();
        Stream.of(item, operation)
                .flatMap(each -> each.get("parameters").followed().elements())
                .map(Part::followed)
                .forEach(parameter -> {
                    String in = parameter.get("in").text();
                    String given = parameter.get("name").text();
                    declared.put(
                            in.equals("body")
                                    ? in
                                    : in + " " + (in.equals("header") ? given.toLowerCase(Locale.ROOT) : given),
                            parameter);
                });
        declared.keySet().removeAll(IGNORED);
        Part bodyParameter = declared.remove("body");
        boolean hasBody = !WITHOUT_BODY.contains(method);
        Map.Entry<String, List<JsonNode>> bodies =
                hasBody ? bodiesOf(operation, bodyParameter) : Map.entry("", List.of());
        List<Map.Entry<Part, List<JsonNode>>> parameters = declared.values().stream()
                .filter(parameter -> hasBody || !parameter.get("in").text().equals("formData"))
                .map(parameter -> Map.entry(parameter, examplesOf(parameter)))
                .filter(each -> !each.getValue().isEmpty())
                .toList();
        int count = Math.min(
                MAX_EXAMPLES,
                Stream.concat(parameters.stream().map(Map.Entry::getValue), Stream.of(bodies.getValue()))
                        .mapToInt(List::size)
                        .reduce(1, Math::max));
        String base = basePath(operation
                .get("servers")
                .element(0)
                .or(item.get("servers").element(0))
                .or(document.get("servers").element(0)));
        List<Entry> entries = new ArrayList<>();
        for (int n = 0; n < count; n++) {
            OpenApiRequest request =
                    new OpenApiRequest(method, path, !document.get("swagger").isMissing());
            for (Map.Entry<Part, List<JsonNode>> parameter : parameters) {
                request.add(parameter.getKey(), nth(parameter.getValue(), n));
            }
            if (!bodies.getValue().isEmpty()) {
                request.setBody(bodies.getKey(), nth(bodies.getValue(), n));
            }
            entries.add(new Entry(method + " " + path, method, 1.0 / count, Check.USUAL, false, request.below(base)));
        }
        return entries;
    }

    private static JsonNode nth(List<JsonNode> values, int n) {
        return values.get(Math.min(n, values.size() - 1));
    }

    /** An optional parameter is sent only if the document has an example of it. One with a media type is sent as JSON. */
    private static List<JsonNode> examplesOf(Part parameter) {
        boolean required =
                parameter.get("required").isTrue() || parameter.get("in").text().equals("path");
        List<JsonNode> found = parameter.get("content").fields().values().stream()
                .findFirst()
                .map(media -> Examples.of(media, required).stream()
                        .<JsonNode>map(value -> value.isTextual() ? value : TextNode.valueOf(value.toString()))
                        .toList())
                .orElseGet(() -> Examples.of(parameter, required));
        if (found.isEmpty() && required) {
            throw new ToolException("the parameter " + parameter.get("name").text() + " has no example");
        }
        return found;
    }

    /** The first media type that has examples and can be sent, with them. Swagger 2 has the body as a parameter. */
    private Map.Entry<String, List<JsonNode>> bodiesOf(Part operation, @Nullable Part parameter) {
        Map<String, Part> offers =
                operation.get("requestBody").followed().get("content").fields();
        if (parameter != null) {
            operation
                    .get("consumes")
                    .or(document.get("consumes"))
                    .elements()
                    .forEach(type -> offers.put(type.text(), parameter));
            if (offers.isEmpty()) {
                offers.put("application/json", parameter);
            }
        }
        for (Map.Entry<String, Part> offer : offers.entrySet()) {
            String type = offer.getKey().equals("*/*") ? "application/json" : offer.getKey();
            List<JsonNode> found = Examples.of(offer.getValue(), true).stream()
                    .filter(example -> OpenApiRequest.canSend(type, example))
                    .toList();
            if (!found.isEmpty()) {
                return Map.entry(type, found);
            }
        }
        if (!offers.isEmpty()) {
            throw new ToolException("its body has no example as JSON, a form or text, with all that it requires");
        }
        return Map.entry("", List.of());
    }

    /** Only the path of the document's server counts. Requests never go to its host. */
    private String basePath(Part server) {
        String url = server.get("url").or(document.get("basePath")).text();
        for (Map.Entry<String, Part> variable : server.get("variables").fields().entrySet()) {
            url = url.replace(
                    "{" + variable.getKey() + "}",
                    variable.getValue().get("default").text());
        }
        String path = url.replaceFirst("^([^/]*:)?//[^/]*", "")
                .replaceFirst("^\\.?/", "")
                .replaceFirst("/$", "");
        return path.isEmpty() ? "" : "/" + path;
    }
}
