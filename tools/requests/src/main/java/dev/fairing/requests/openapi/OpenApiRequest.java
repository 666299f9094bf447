package dev.fairing.requests.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Request;
import dev.fairing.requests.Template;
import dev.fairing.requests.address.Url;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes example values into a request, in the styles that OpenAPI defines. */
final class OpenApiRequest {
    private static final String FORM = "application/x-www-form-urlencoded";

    private final String method;
    private final List<Map.Entry<String, String>> headers = new ArrayList<>();
    private final StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    private final StringJoiner cookies = new StringJoiner("; ");
    private final StringJoiner formFields = new StringJoiner("&");
    private final boolean swagger;
    private String path;
    private String body = "";

    OpenApiRequest(String method, String path, boolean swagger) {
        this.swagger = swagger;
        this.method = method;
        this.path = path.startsWith("/") ? path : "/" + path;
    }

    static boolean canSend(String type, JsonNode example) {
        return type.contains("json")
                || (type.startsWith(FORM) && example.isObject())
                || (example.isValueNode() && !type.startsWith("multipart/"));
    }

    void add(Part parameter, JsonNode value) {
        String name = parameter.get("name").text();
        String in = parameter.get("in").text();
        String style = parameter.get(swagger ? "collectionFormat" : "style").text();
        boolean isForm = style.equals("form") || (style.isEmpty() && (in.equals("query") || in.equals("cookie")));
        boolean explode = swagger
                ? style.equals("multi")
                : parameter.get("explode").isMissing()
                        ? isForm
                        : parameter.get("explode").isTrue();
        if (style.equals("matrix") || style.equals("label")) {
            throw new ToolException("the parameter " + name + " has the style " + style + ", which is not supported");
        }
        switch (in) {
            case "formData" -> addPairs(formFields, name, value, style, explode);
            case "path" -> path = path.replace("{" + name + "}", joined(value, ",", explode, Template.Escape.URL));
            case "header" -> headers.add(Map.entry(name, joined(value, ",", explode, Template.Escape.NONE)));
            case "cookie" -> cookies.add(name + "=" + joined(value, ",", false, Template.Escape.URL));
            default -> addPairs(query, name, value, style, explode);
        }
    }

    private static void addPairs(StringJoiner pairs, String name, JsonNode value, String style, boolean explode) {
        boolean deep = style.equals("deepObject");
        if (value.isObject() && (explode || deep)) {
            value.properties()
                    .forEach(field -> addPairs(
                            pairs,
                            deep ? name + "[" + field.getKey() + "]" : field.getKey(),
                            field.getValue(),
                            style,
                            deep || field.getValue().isArray()));
        } else if (value.isArray() && explode) {
            value.forEach(element -> addPairs(pairs, name, element, style, false));
        } else {
            String separator = switch (style) {
                case "spaceDelimited", "ssv" -> "%20";
                case "pipeDelimited", "pipes" -> "%7C";
                case "tsv" -> "%09";
                default -> ",";
            };
            pairs.add(Template.Escape.URL.apply(name) + "=" + joined(value, separator, false, Template.Escape.URL));
        }
    }

    private static String joined(JsonNode value, String separator, boolean explode, Template.Escape escape) {
        Function<JsonNode, String> text = part -> escape.apply(part.isValueNode() ? part.asText() : part.toString());
        Stream<String> parts = value.isObject()
                ? value.properties().stream()
                        .map(field -> escape.apply(field.getKey())
                                + (explode ? "=" : separator)
                                + text.apply(field.getValue()))
                : (value.isArray() ? value.valueStream() : Stream.of(value)).map(text);
        return parts.collect(Collectors.joining(separator));
    }

    void setBody(String type, JsonNode example) {
        headers.add(Map.entry("Content-Type", type));
        if (type.startsWith(FORM) && example.isObject()) {
            StringJoiner form = new StringJoiner("&");
            addPairs(form, "", example, "form", true);
            body = form.toString();
        } else {
            // Documents that are made from annotations often hold a JSON example as text.
            boolean isText = example.isValueNode()
                    && (!type.contains("json") || example.asText().matches("(?s)\\s*[{\\[].*"));
            body = isText ? example.asText() : example.toString();
        }
    }

    /** The path goes below that of the server's URL, or below the document's base path if the URL has none. */
    Entry.Maker below(String base) {
        if (path.contains("{")) {
            throw new ToolException("its path has a parameter that is not declared");
        }
        if (formFields.length() > 0) {
            setBody(FORM, TextNode.valueOf(formFields.toString()));
        }
        if (cookies.length() > 0) {
            headers.add(Map.entry("Cookie", cookies.toString()));
        }
        String target = path + query;
        Url.parse("localhost").targetOf(base + target);
        byte[] bytes = body.getBytes(UTF_8);
        return (server, values) -> {
            String own = server.uri().getRawPath().replaceFirst("/$", "");
            return new Request(method, server.targetOf((own.isEmpty() ? base : own) + target), headers, bytes);
        };
    }
}
