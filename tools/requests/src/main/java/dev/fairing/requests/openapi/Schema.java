package dev.fairing.requests.openapi;

import dev.fairing.requests.files.Item;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schema with its references followed and its {@code allOf} parts put together. */
final class Schema {
    private static final int MAX_PARTS = 1_000;

    /** The nearest first, so that a keyword beside a reference wins. */
    private final List<Part> parts = new ArrayList<>();

    private final Set<Item> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    Schema(List<Part> given) {
        Deque<Part> open = new ArrayDeque<>(given);
        while (!open.isEmpty() && parts.size() < MAX_PARTS) {
            Part part = open.remove();
            if (!part.isMissing() && seen.add(part.item())) {
                parts.add(part);
                open.add(part.followed());
                part.get("allOf").elements().forEach(open::add);
            }
        }
    }

    /** The same schema with one of its alternatives. */
    Schema with(Part alternative) {
        return new Schema(Stream.concat(Stream.of(alternative), parts.stream()).toList());
    }

    boolean has(Part part) {
        return seen.contains(part.item());
    }

    /** What it refers to, which is the same wherever it is used. */
    @Nullable
    Item identity() {
        return parts.isEmpty() ? null : parts.get(0).followed().item();
    }

    /** The values of a keyword in all parts that have it. */
    Stream<Part> all(String keyword) {
        return parts.stream().map(part -> part.get(keyword)).filter(value -> !value.isMissing());
    }

    Schema inner(String keyword) {
        return new Schema(all(keyword).toList());
    }

    Schema property(String name) {
        return new Schema(
                all("properties").map(properties -> properties.get(name)).toList());
    }

    Set<String> required() {
        return all("required")
                .flatMap(Part::elements)
                .map(Part::text)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Those that it describes, and those that it only requires. */
    Stream<String> propertyNames() {
        return Stream.concat(
                        all("properties").flatMap(properties -> properties.fields().keySet().stream()),
                        required().stream())
                .distinct();
    }

    boolean isText() {
        return all("type")
                .flatMap(type -> Stream.concat(Stream.of(type), type.elements()))
                .map(Part::text)
                .filter(type -> !type.isEmpty() && !type.equals("null"))
                .distinct()
                .toList()
                .equals(List.of("string"));
    }
}
