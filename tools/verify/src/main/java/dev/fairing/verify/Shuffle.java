package dev.fairing.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way to put an array in order whose order varies. Its elements may also have noise, such as a time. So they are sorted
 * by their <em>steady</em> places, at which every reply of the baseline has the same values, in whatever order.
 */
final class Shuffle {
    private final Set<String> steady;

    private Shuffle(Set<String> steady) {
        this.steady = steady;
    }

    /** Null unless the arrays have the same elements in different orders. */
    static @Nullable Shuffle of(List<JsonNode> arrays, UnaryOperator<String> plain) {
        JsonNode first = arrays.get(0);
        if (first.size() < 2
                || arrays.stream().anyMatch(array -> array.size() != first.size())
                || arrays.stream().allMatch(first::equals)) {
            return null;
        }
        List<Map<String, List<String>>> values = arrays.stream()
                .map(array -> valuesByPlace(array.valueStream(), plain))
                .toList();
        Shuffle shuffle = new Shuffle(values.get(0).keySet().stream()
                .filter(place ->
                        values.stream().map(each -> each.get(place)).distinct().count() == 1)
                .collect(Collectors.toSet()));
        List<List<String>> keys = arrays.stream()
                .map(array -> array.valueStream()
                        .map(element -> shuffle.keyOf(element, plain))
                        .toList())
                .toList();
        boolean sameElements = keys.stream()
                        .map(each -> each.stream().sorted().toList())
                        .distinct()
                        .count()
                == 1;
        return sameElements && keys.stream().distinct().count() > 1 ? shuffle : null;
    }

    JsonNode sorted(JsonNode array, UnaryOperator<String> plain) {
        return JsonNodeFactory.instance
                .arrayNode()
                .addAll(array.valueStream()
                        .map(element -> Map.entry(keyOf(element, plain), element))
                        .sorted(Map.Entry.comparingByKey())
                        .map(Map.Entry::getValue)
                        .toList());
    }

    private String keyOf(JsonNode element, UnaryOperator<String> plain) {
        Map<String, List<String>> values = valuesByPlace(Stream.of(element), plain);
        values.keySet().retainAll(steady);
        return values.toString();
    }

    /** Each list is sorted. The elements of an inner array share one place. */
    private static Map<String, List<String>> valuesByPlace(Stream<JsonNode> elements, UnaryOperator<String> plain) {
        Map<String, List<String>> values = new TreeMap<>();
        elements.forEach(element -> collect("", element, plain, values));
        values.values().forEach(Collections::sort);
        return values;
    }

    private static void collect(
            String place, JsonNode node, UnaryOperator<String> plain, Map<String, List<String>> into) {
        if (node.isObject()) {
            node.properties().forEach(field -> collect(place + "." + field.getKey(), field.getValue(), plain, into));
        } else if (node.isArray()) {
            node.forEach(inner -> collect(place + "[]", inner, plain, into));
        } else {
            into.computeIfAbsent(place, unused -> new ArrayList<>()).add(plain.apply(node.asText()));
        }
    }
}
