package dev.fairing.requests.openapi;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fairing.requests.files.Item;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the example values of one parameter or body. It never invents one. */
final class Examples {
    private static final int MAX_DEPTH = 32;

    /** Schemas that refer to each other many times could otherwise take for ever to walk. */
    private static final int MAX_SCHEMAS = 10_000;

    /** The schemas on the way to the current one, so that a recursive schema ends. */
    private final Set<Item> entered = Collections.newSetFromMap(new IdentityHashMap<>());

    private int visited;

    private Examples() {}

    /**
     * @param holder a parameter, or what a body has for one media type. In Swagger 2, a parameter is its own schema.
     * @param needed whether a schema's default, or its first allowed value, will do
     */
    static List<JsonNode> of(Part holder, boolean needed) {
        Part described = holder.get("schema").or(holder);
        List<Part> own = Stream.concat(
                        Stream.of(holder.get("example"), holder.get("x-example")),
                        holder.get("examples").fields().values().stream()
                                .map(named -> named.followed().get("value")))
                .filter(example -> !example.isMissing())
                .toList();
        Schema schema = new Schema(List.of(described));
        return own.isEmpty()
                ? new Examples().from(schema, needed).stream().toList()
                : own.stream().map(example -> asTyped(example, schema)).toList();
    }

    /** Without quotes, YAML would make a number of 1.10. The schema knows better. */
    private static JsonNode asTyped(Part example, Schema schema) {
        Item item = requireNonNull(example.item());
        if (item instanceof Item.Mapping) {
            ObjectNode object = JsonNodeFactory.instance.objectNode();
            example.fields().forEach((name, value) -> object.set(name, asTyped(value, schema.property(name))));
            return object;
        }
        if (item instanceof Item.Sequence) {
            Schema items = schema.inner("items");
            return JsonNodeFactory.instance
                    .arrayNode()
                    .addAll(example.elements().map(each -> asTyped(each, items)).toList());
        }
        return schema.isText() && !item.isNull() ? TextNode.valueOf(example.text()) : item.toJson();
    }

    private Optional<JsonNode> from(Schema schema, boolean needed) {
        Stream<Part> examples = Stream.of(
                        schema.all("example"),
                        schema.all("x-example"),
                        schema.all("examples").flatMap(Part::elements))
                .flatMap(each -> each);
        Stream<Part> allowed = Stream.of(
                        schema.all("default"),
                        schema.all("const"),
                        schema.all("enum").flatMap(Part::elements))
                .flatMap(each -> each);
        Optional<Part> stated = (needed ? Stream.concat(examples, allowed) : examples)
                .filter(each -> !each.isMissing())
                .findFirst();
        Item identity = schema.identity();
        if (stated.isPresent()
                || identity == null
                || ++visited > MAX_SCHEMAS
                || entered.size() > MAX_DEPTH
                || !entered.add(identity)) {
            return stated.map(example -> asTyped(example, schema));
        }
        try {
            return assembled(schema, needed);
        } finally {
            entered.remove(identity);
        }
    }

    /** Builds a value from the examples of a schema's parts. */
    private Optional<JsonNode> assembled(Schema schema, boolean needed) {
        Optional<Part> undecided = Stream.concat(schema.all("oneOf"), schema.all("anyOf"))
                .filter(choice -> choice.isList() && choice.elements().noneMatch(schema::has))
                .findFirst();
        if (undecided.isPresent()) {
            return undecided
                    .get()
                    .elements()
                    .flatMap(alternative -> from(schema.with(alternative), needed).stream())
                    .findFirst();
        }
        if (schema.all("items").findAny().isPresent()) {
            return from(schema.inner("items"), needed)
                    .map(item -> JsonNodeFactory.instance.arrayNode().add(item));
        }
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        Set<String> required = schema.required();
        for (String name : schema.propertyNames().toList()) {
            Schema property = schema.property(name);
            if (property.all("readOnly").noneMatch(Part::isTrue)) {
                Optional<JsonNode> value = from(property, required.contains(name));
                if (value.isEmpty() && required.contains(name)) {
                    return Optional.empty();
                }
                value.ifPresent(found -> object.set(name, found));
            }
        }
        return object.isEmpty() ? Optional.empty() : Optional.of(object);
    }
}
