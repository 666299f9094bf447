package dev.fairing.load.mix;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fairing.load.run.LoadException;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.examples.Example;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.Parameter;
import io.swagger.v3.oas.models.parameters.RequestBody;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the example values of an OpenAPI document, through its references. It never invents one. */
final class OpenApiExamples {
    private static final int MAX_DEPTH = 32;
    /** Schemas that refer to each other many times could otherwise take for ever to walk. */
    private static final int MAX_SCHEMAS = 10_000;

    private final Components components;
    /** The schemas on the way to the current one, so that a recursive schema ends. */
    private final Set<Schema<?>> entered = Collections.newSetFromMap(new IdentityHashMap<>());

    private int visited;

    OpenApiExamples(OpenAPI document) {
        this.components = requireNonNullElse(document.getComponents(), new Components());
    }

    Parameter resolve(Parameter parameter) {
        return follow(parameter, Parameter::get$ref, name -> find(components.getParameters(), name));
    }

    RequestBody resolve(RequestBody body) {
        return follow(body, RequestBody::get$ref, name -> find(components.getRequestBodies(), name));
    }

    private static <T> @Nullable T find(@Nullable Map<String, ? extends T> byName, String name) {
        return byName == null ? null : byName.get(name);
    }

    private static <T> T follow(
            T start, Function<T, @Nullable String> referenceOf, Function<String, @Nullable T> named) {
        T at = start;
        int steps = 0;
        for (String reference = referenceOf.apply(at); reference != null; reference = referenceOf.apply(at)) {
            T next = reference.matches("#/components/\\w+/[^/]+")
                    ? named.apply(reference.substring(reference.lastIndexOf('/') + 1))
                    : null;
            if (next == null || ++steps > MAX_DEPTH) {
                throw new LoadException(
                        "it refers to " + reference + ", which is not among this document's components");
            }
            at = next;
        }
        return at;
    }

    /** @param needed whether a schema's default, or its first allowed value, will do */
    List<JsonNode> of(
            @Nullable Object example,
            @Nullable Map<String, Example> named,
            @Nullable Schema<?> schema,
            boolean needed) {
        List<JsonNode> own = Stream.concat(
                        Stream.ofNullable(example),
                        Stream.ofNullable(named)
                                .flatMap(all -> all.values().stream())
                                .map(each -> follow(
                                                each, Example::get$ref, name -> find(components.getExamples(), name))
                                        .getValue()))
                .filter(Objects::nonNull)
                .map(value -> Json.mapper().<JsonNode>valueToTree(value))
                .toList();
        visited = 0;
        entered.clear();
        return own.isEmpty() ? fromSchema(schema, needed).stream().toList() : own;
    }

    private Optional<JsonNode> fromSchema(@Nullable Schema<?> given, boolean needed) {
        if (given == null || ++visited > MAX_SCHEMAS || entered.size() > MAX_DEPTH) {
            return Optional.empty();
        }
        Optional<JsonNode> beside = stated(given, needed);
        if (beside.isPresent()) {
            return beside;
        }
        Schema<?> schema = OpenApiExamples.<Schema<?>>follow(
                given, Schema::get$ref, name -> (Schema<?>) find(components.getSchemas(), name));
        if (!entered.add(schema)) {
            return Optional.empty();
        }
        Optional<JsonNode> found = stated(schema, needed).or(() -> assembled(schema, needed));
        entered.remove(schema);
        return found;
    }

    private static Optional<JsonNode> stated(Schema<?> schema, boolean needed) {
        Stream<@Nullable Object> examples = Stream.concat(
                Stream.ofNullable(schema.getExample()),
                Stream.ofNullable(schema.getExamples()).flatMap(List::stream));
        Stream<@Nullable Object> allowed = Stream.concat(
                Stream.of(schema.getDefault(), schema.getConst()),
                Stream.ofNullable(schema.getEnum()).flatMap(List::stream));
        return (needed ? Stream.concat(examples, allowed) : examples)
                .filter(Objects::nonNull)
                .findFirst()
                .map(OpenApiExamples::asJson);
    }

    /** Swagger's parser has turned the values of a schema with a format into Java's types. */
    private static JsonNode asJson(Object value) {
        if (value instanceof byte[] bytes) {
            return TextNode.valueOf(new String(bytes, UTF_8));
        }
        return value instanceof Date day
                ? TextNode.valueOf(String.format(Locale.ROOT, "%tF", day))
                : Json.mapper().valueToTree(value);
    }

    /** Builds a value from the examples of a schema's parts. */
    private Optional<JsonNode> assembled(Schema<?> schema, boolean needed) {
        if (schema.getItems() != null) {
            return fromSchema(schema.getItems(), needed)
                    .map(item -> JsonNodeFactory.instance.arrayNode().add(item));
        }
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        List<String> required = requireNonNullElse(schema.getRequired(), List.of());
        Optional<JsonNode> choice = Stream.concat(schemas(schema.getOneOf()), schemas(schema.getAnyOf()))
                .flatMap(each -> fromSchema(each, needed).stream())
                .findFirst();
        for (JsonNode part : Stream.concat(
                        choice.stream(), schemas(schema.getAllOf()).flatMap(each -> fromSchema(each, needed).stream()))
                .toList()) {
            if (!(part instanceof ObjectNode fields)) {
                return Optional.of(part);
            }
            object.setAll(fields);
        }
        Map<String, ?> properties = requireNonNullElse(schema.getProperties(), Map.of());
        for (Map.Entry<String, ?> each : properties.entrySet()) {
            Schema<?> property = (Schema<?>) each.getValue();
            if (!Boolean.TRUE.equals(property.getReadOnly())) {
                boolean isRequired = required.contains(each.getKey());
                Optional<JsonNode> value = fromSchema(property, isRequired);
                if (value.isEmpty() && isRequired) {
                    return Optional.empty();
                }
                value.ifPresent(found -> object.set(each.getKey(), found));
            }
        }
        return object.isEmpty() ? Optional.empty() : Optional.of(object);
    }

    private static Stream<Schema<?>> schemas(@Nullable List<?> list) {
        return list == null ? Stream.empty() : list.stream().map(each -> (Schema<?>) each);
    }
}
