package dev.fairing.load.verify;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares a JSON body with several of the baseline's, as trees. Noise never excuses a missing field or another type. */
final class JsonComparison {
    /** Numbers keep their digits, so that 19.90 is not 19.9. */
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private static final ObjectWriter SORTED = JSON.writer().with(JsonNodeFeature.WRITE_PROPERTIES_SORTED);
    private static final Pattern PLAIN_KEY = Pattern.compile("[\\w$@:-]+");

    private final Judge judge;

    JsonComparison(Judge judge) {
        this.judge = judge;
    }

    /** Returns null if the body is not a JSON object or array. */
    static @Nullable JsonNode parse(byte[] body) {
        try {
            JsonNode tree = JSON.readTree(body);
            return tree.isContainerNode() ? tree : null;
        } catch (IOException | NumberFormatException notJson) {
            return null;
        }
    }

    static String step(String key) {
        return PLAIN_KEY.matcher(key).matches() ? "." + key : "['" + key + "']";
    }

    void compare(String path, List<JsonNode> all, JsonNode candidate) {
        List<JsonNode> baselines = all.stream()
                .filter(each -> each.getNodeType() == candidate.getNodeType())
                .toList();
        JsonNode first = all.get(0);
        if (baselines.isEmpty()) {
            String what =
                    candidate.isMissingNode() ? "is missing" : first.isMissingNode() ? "is extra" : "has another type";
            judge.differ(path, what, shown(first), shown(candidate));
            return;
        }
        if (baselines.size() < all.size()) {
            judge.ignore(path, "its type or presence " + Judge.NOISE, shown(first), shown(candidate));
        }
        if (candidate.isObject()) {
            compareObjects(path, baselines, candidate);
        } else if (candidate.isArray()) {
            compareArrays(path, baselines, candidate);
        } else {
            judge.compare(path, baselines.stream().map(JsonNode::asText).toList(), candidate.asText());
        }
    }

    /** A node is turned into text only if it is shown. */
    private static Object shown(JsonNode node) {
        return node.isMissingNode() ? Judge.ABSENT : node;
    }

    private void compareObjects(String path, List<JsonNode> baselines, JsonNode candidate) {
        Set<String> keys = new LinkedHashSet<>();
        baselines.forEach(each -> each.fieldNames().forEachRemaining(keys::add));
        // If each reply has keys that no other has, as with fresh ids, the candidate's own new keys are noise too.
        boolean freshKeys = baselines.stream().allMatch(each -> each.size() < keys.size());
        candidate.fieldNames().forEachRemaining(keys::add);
        for (String key : keys) {
            List<JsonNode> values =
                    baselines.stream().map(each -> each.path(key)).toList();
            if (freshKeys && values.stream().anyMatch(JsonNode::isMissingNode)) {
                judge.ignore(path, "its set of keys " + Judge.NOISE, baselines.get(0), candidate);
            } else {
                compare(path + step(key), values, candidate.path(key));
            }
        }
    }

    private void compareArrays(String path, List<JsonNode> baselines, JsonNode candidate) {
        JsonNode first = baselines.get(0);
        if (isShuffled(baselines)) {
            judge.ignore(path, "its order " + Judge.NOISE, first, candidate);
            compareElements(
                    path, List.of(sorted(first, judge::plainBaseline)), sorted(candidate, judge::plainCandidate));
        } else {
            compareElements(path, baselines, candidate);
        }
    }

    private boolean isShuffled(List<JsonNode> arrays) {
        JsonNode first = arrays.get(0);
        return !arrays.stream().allMatch(first::equals)
                && arrays.stream()
                                .map(array -> sorted(array, judge::plainBaseline))
                                .distinct()
                                .count()
                        == 1;
    }

    private static JsonNode sorted(JsonNode array, UnaryOperator<String> plain) {
        ArrayNode sorted = JSON.createArrayNode();
        array.valueStream()
                .map(element -> Map.entry(plain.apply(withSortedKeys(element)), element))
                .sorted(Map.Entry.comparingByKey())
                .forEach(each -> sorted.add(each.getValue()));
        return sorted;
    }

    private static String withSortedKeys(JsonNode node) {
        try {
            return SORTED.writeValueAsString(node);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void compareElements(String path, List<JsonNode> baselines, JsonNode candidate) {
        IntSummaryStatistics sizes = baselines.stream().mapToInt(JsonNode::size).summaryStatistics();
        String baselineSize = baselines.get(0).size() + " elements";
        if (sizes.getMin() != sizes.getMax()) {
            judge.ignore(path, "its length " + Judge.NOISE, baselineSize, candidate.size() + " elements");
        } else if (sizes.getMin() != candidate.size()) {
            judge.differ(path, "has another length", baselineSize, candidate.size() + " elements");
        }
        IntStream.range(0, Math.min(sizes.getMin(), candidate.size()))
                .forEach(i -> compare(
                        path + "[" + i + "]",
                        baselines.stream().map(each -> each.get(i)).toList(),
                        candidate.get(i)));
    }
}
