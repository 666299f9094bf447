package dev.fairing.load.mix;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairing.load.run.LoadException;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.Operation;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.servers.Server;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.ParseOptions;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes requests from the examples of an OpenAPI 3 document. */
public final class OpenApi {
    public static final int MAX_BYTES = 16 << 20;

    /** For one operation, however many named examples it has. */
    private static final int MAX_EXAMPLES = 20;

    private final OpenAPI document;
    private final OpenApiExamples examples;

    private OpenApi(OpenAPI document) {
        this.document = document;
        this.examples = new OpenApiExamples(document);
    }

    /** References to other files and hosts are not followed. An operation that needs one is listed as left out. */
    public static Mix read(String name, String text) {
        SwaggerParseResult parsed = new OpenAPIV3Parser().readContents(text, null, new ParseOptions());
        if (parsed.getOpenAPI() == null || parsed.getOpenAPI().getPaths() == null) {
            String problem = Pattern.compile("(?m)(^|[{,])\\s*\"?swagger\"?\\s*:")
                            .matcher(text)
                            .find()
                    ? "it is Swagger 2.0. Convert it first"
                    : Stream.ofNullable(parsed.getMessages())
                            .flatMap(List::stream)
                            .flatMap(String::lines)
                            .findFirst()
                            .orElse("it has no paths");
            throw new LoadException(name + " is not an OpenAPI 3 document: " + problem + ".");
        }
        return new OpenApi(parsed.getOpenAPI()).toMix(name);
    }

    private Mix toMix(String name) {
        List<Entry> entries = new ArrayList<>();
        Leftovers leftovers = new Leftovers("Operations of " + name + " that could not be called", 10_000);
        document.getPaths().forEach((path, item) -> {
            if (item.get$ref() != null) {
                leftovers.add(path + ": it refers to " + item.get$ref() + ", which is not followed");
            }
            item.readOperationsMap().forEach((method, operation) -> {
                try {
                    entries.addAll(entriesOf(method.name(), path, item, operation));
                } catch (LoadException e) {
                    leftovers.add(method + " " + path + ": " + e.getMessage());
                }
            });
        });
        return new Mix(entries, Values.NONE, leftovers);
    }

    /** The n-th request takes the n-th example of each parameter and of the body, or the last that there is. */
    private List<Entry> entriesOf(String method, String path, PathItem item, Operation operation) {
        Map<Parameter, List<JsonNode>> parameters = parametersOf(item, operation);
        Map.Entry<String, List<JsonNode>> bodies = bodiesOf(operation);
        int count = Math.min(
                MAX_EXAMPLES,
                Stream.concat(parameters.values().stream(), Stream.of(bodies.getValue()))
                        .mapToInt(List::size)
                        .reduce(1, Math::max));
        String base = basePath(Stream.of(operation.getServers(), item.getServers(), document.getServers())
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .findFirst());
        List<Entry> entries = new ArrayList<>();
        for (int n = 0; n < count; n++) {
            OpenApiRequest request = new OpenApiRequest(method, path);
            for (Map.Entry<Parameter, List<JsonNode>> parameter : parameters.entrySet()) {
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

    /** An optional parameter is sent only if the document has an example of it. */
    private Map<Parameter, List<JsonNode>> parametersOf(PathItem item, Operation operation) {
        Map<String, Parameter> declared = new LinkedHashMap<>();
        Stream.of(item.getParameters(), operation.getParameters())
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .map(examples::resolve)
                .forEach(parameter -> declared.put(parameter.getIn() + " " + parameter.getName(), parameter));
        Map<Parameter, List<JsonNode>> values = new LinkedHashMap<>();
        for (Parameter parameter : declared.values()) {
            boolean required = Boolean.TRUE.equals(parameter.getRequired());
            List<JsonNode> found =
                    examples.of(parameter.getExample(), parameter.getExamples(), parameter.getSchema(), required);
            if (!found.isEmpty()) {
                values.put(parameter, found);
            } else if (required) {
                throw new LoadException("the parameter " + parameter.getName() + " has no example");
            }
        }
        return values;
    }

    /** The first media type that has examples and can be sent, with them. */
    private Map.Entry<String, List<JsonNode>> bodiesOf(Operation operation) {
        RequestBody body =
                operation.getRequestBody() == null ? new RequestBody() : examples.resolve(operation.getRequestBody());
        if (body.getContent() != null) {
            for (Map.Entry<String, MediaType> offer : body.getContent().entrySet()) {
                MediaType media = offer.getValue();
                String type = offer.getKey().equals("*/*") ? "application/json" : offer.getKey();
                List<JsonNode> found =
                        examples.of(media.getExample(), media.getExamples(), media.getSchema(), true).stream()
                                .filter(example -> OpenApiRequest.canSend(type, example))
                                .toList();
                if (!found.isEmpty()) {
                    return Map.entry(type, found);
                }
            }
            throw new LoadException("its body has no example as JSON, a form or text");
        }
        return Map.entry("", List.of());
    }

    /** Only the path of the document's server counts. Requests never go to its host. */
    private static String basePath(Optional<Server> server) {
        String url = server.map(Server::getUrl).orElse("");
        for (var variable : server.map(Server::getVariables).map(Map::entrySet).orElse(Set.of())) {
            url = url.replace(
                    "{" + variable.getKey() + "}",
                    String.valueOf(variable.getValue().getDefault()));
        }
        String path = url.replaceFirst("^([^/]*:)?//[^/]*", "")
                .replaceFirst("^\\.?/", "")
                .replaceFirst("/$", "");
        return path.isEmpty() ? "" : "/" + path;
    }
}
