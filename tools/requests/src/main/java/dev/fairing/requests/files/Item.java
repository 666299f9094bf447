package dev.fairing.requests.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fairing.requests.Template;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A value of a YAML or JSON file, as it was typed. What it means is left to whoever reads it. */
public sealed interface Item {
    int line();

    /** One value. It is bare if it had no quotes, and may then be a number, a truth value or nothing. */
    record Scalar(int line, String typed, boolean bare) implements Item {}

    record Sequence(int line, List<Item> items) implements Item {}

    record Mapping(int line, Map<String, Item> fields) implements Item {}

    /** A mistake in the file. Whoever catches it adds the file's name. */
    final class Mistake extends RuntimeException {
        public final int line;

        public Mistake(int line, String message) {
            super(message);
            this.line = line;
        }
    }

    default Mistake wrong(String message) {
        return new Mistake(line(), message);
    }

    /** As JSON. A bare value is a number only if JSON would read it so, which leaves 01234 and NO as text. */
    default JsonNode toJson() {
        if (this instanceof Mapping mapping) {
            ObjectNode object = JsonNodeFactory.instance.objectNode();
            mapping.fields.forEach((name, value) -> object.set(name, value.toJson()));
            return object;
        }
        if (this instanceof Sequence sequence) {
            return JsonNodeFactory.instance
                    .arrayNode()
                    .addAll(sequence.items.stream().map(Item::toJson).toList());
        }
        Scalar scalar = (Scalar) this;
        if (scalar.bare && Template.JSON_NUMBER.matcher(scalar.typed).matches()) {
            return new TypedNumber(scalar.typed);
        }
        if (scalar.bare && (scalar.typed.equalsIgnoreCase("true") || scalar.typed.equalsIgnoreCase("false"))) {
            return BooleanNode.valueOf(Boolean.parseBoolean(scalar.typed));
        }
        return isNull() ? NullNode.instance : TextNode.valueOf(scalar.typed);
    }

    default boolean isNull() {
        return this instanceof Scalar scalar && scalar.bare && scalar.typed.matches("|~|null|Null|NULL");
    }

    default String text(String what) {
        if (this instanceof Scalar scalar) {
            return scalar.typed;
        }
        throw wrong("The value of " + what + " is not text. Put it in quotes.");
    }

    default Map<String, Item> fields(String otherwise) {
        if (this instanceof Mapping mapping) {
            return mapping.fields;
        }
        throw wrong(otherwise);
    }

    /** The fields that have a value, by the spelling of the known keys. In the file they may be in any letter case. */
    default Map<String, Item> fields(List<String> keys, String otherwise) {
        Map<String, Item> known = new HashMap<>();
        fields(otherwise).forEach((written, value) -> {
            String key = keys.stream()
                    .filter(written.strip()::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(() -> value.wrong(
                            "There is no key '" + written + "'. Choose from " + String.join(", ", keys) + "."));
            if (known.put(key, value) != null) {
                throw value.wrong("The key " + key + " is given twice.");
            }
        });
        known.values().removeIf(Item::isNull);
        return known;
    }
}
