package dev.fairing.requests.openapi;

import dev.fairing.reports.ToolException;
import dev.fairing.requests.files.Item;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A value in an OpenAPI document, as it was typed. A part that is not there is empty, so that a walk needs no checks.
 *
 * @param item null if it is not there
 */
record Part(Home home, @Nullable Item item) {
    private static final int MAX_REFERENCES = 32;

    /** The file that holds a part, from which its references start. */
    record Home(Documents documents, Item root, @Nullable Path file) {}

    boolean isMissing() {
        return item == null || item.isNull();
    }

    boolean isList() {
        return item instanceof Item.Sequence;
    }

    Part get(String key) {
        return new Part(
                home, item instanceof Item.Mapping mapping ? mapping.fields().get(key) : null);
    }

    Part element(int index) {
        return new Part(
                home,
                item instanceof Item.Sequence list
                                && index >= 0
                                && index < list.items().size()
                        ? list.items().get(index)
                        : null);
    }

    Stream<Part> elements() {
        return item instanceof Item.Sequence list
                ? list.items().stream().map(each -> new Part(home, each))
                : Stream.empty();
    }

    Map<String, Part> fields() {
        Map<String, Part> fields = new LinkedHashMap<>();
        if (item instanceof Item.Mapping mapping) {
            mapping.fields().forEach((key, value) -> fields.put(key, new Part(home, value)));
        }
        return fields;
    }

    /** Empty unless it is one value. */
    String text() {
        return item instanceof Item.Scalar scalar ? scalar.typed() : "";
    }

    boolean isTrue() {
        return text().equalsIgnoreCase("true");
    }

    /** This part, or the other if this is not there. */
    Part or(Part other) {
        return isMissing() ? other : this;
    }

    /** What its {@code $ref} leads to, or itself if it has none. */
    Part followed() {
        Part at = this;
        for (int steps = 0; !at.get("$ref").text().isEmpty(); steps++) {
            if (steps == MAX_REFERENCES) {
                throw new ToolException("its references go round in a circle");
            }
            at = home.documents.find(at.home, at.get("$ref").text());
        }
        return at;
    }
}
