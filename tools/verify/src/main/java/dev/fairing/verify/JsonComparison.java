package dev.fairing.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fairing.requests.files.Item;
import dev.fairing.requests.files.JsonItems;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares a JSON body with several of the baseline's, as trees. Noise never excuses a missing field or another type. */
final class JsonComparison {

    private static final Pattern PLAIN_KEY = Pattern.compile("[\\w$@:-]+");

    private final Judge judge;

    JsonComparison(Judge judge) {
        this.judge = judge;
    }

    /** Returns null if the body is not a JSON object or array in UTF-8. Numbers stay as they were written. */
    static @Nullable JsonNode parse(byte[] body) {
        try {
            JsonNode tree = JsonItems.read(
                            UTF_8.newDecoder().decode(ByteBuffer.wrap(body)).toString())
                    .toJson();
            return tree.isContainerNode() ? tree : null;
        } catch (CharacterCodingException | Item.Mistake notJson) {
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

    /** The values in an object or array are not what differs, and may be secrets. */
    private static String shown(JsonNode node) {
        if (node.isObject()) {
            return "an object with "
                    + (node.isEmpty()
                            ? "no keys"
                            : node.propertyStream()
                                    .limit(20)
                                    .map(Map.Entry::getKey)
                                    .collect(Collectors.joining(", ")));
        }
        return node.isArray() ? node.size() + " elements" : node.isMissingNode() ? Judge.ABSENT : node.toString();
    }

    private void compareObjects(String path, List<JsonNode> baselines, JsonNode candidate) {
        Set<String> keys = new LinkedHashSet<>();
        baselines.forEach(each -> each.fieldNames().forEachRemaining(keys::add));
        // If each reply has keys that no other has, as with fresh ids, the candidate's own new keys are noise too.
        boolean freshKeys = baselines.stream().allMatch(each -> each.size() < keys.size());
        candidate.fieldNames().forEachRemaining(keys::add);
        Predicate<String> steady = key -> baselines.stream().allMatch(each -> each.has(key));
        if (freshKeys) {
            compareFresh(path, baselines, candidate, steady);
        }
        for (String key : keys) {
            if (!freshKeys || steady.test(key)) {
                compare(
                        path + step(key),
                        baselines.stream().map(each -> each.path(key)).toList(),
                        candidate.path(key));
            }
        }
    }

    /** There must be about as many fresh keys. If each reply has just one, their values are compared. */
    private void compareFresh(String path, List<JsonNode> baselines, JsonNode candidate, Predicate<String> steady) {
        Function<JsonNode, List<JsonNode>> fresh = object -> object.propertyStream()
                .filter(field -> !steady.test(field.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        List<List<JsonNode>> known = baselines.stream().map(fresh).toList();
        IntSummaryStatistics counts = known.stream().mapToInt(List::size).summaryStatistics();
        List<JsonNode> own = fresh.apply(candidate);
        if (!Likeness.ofSize(counts, own.size())) {
            judge.differ(
                    path, "has another number of keys", baselines.get(0).size() + " keys", candidate.size() + " keys");
            return;
        }
        judge.ignore(path, "its set of keys " + Judge.NOISE, shown(baselines.get(0)), shown(candidate));
        if (counts.getMin() == 1 && counts.getMax() == 1) {
            own.forEach(value -> compare(
                    path + ".*", known.stream().map(values -> values.get(0)).toList(), value));
        }
    }

    private void compareArrays(String path, List<JsonNode> baselines, JsonNode candidate) {
        Shuffle shuffle = Shuffle.of(baselines, judge::plainBaseline);
        if (shuffle == null) {
            compareElements(path, baselines, candidate);
            return;
        }
        judge.ignore(path, "its order " + Judge.NOISE, shown(baselines.get(0)), shown(candidate));
        compareElements(
                path,
                baselines.stream()
                        .map(each -> shuffle.sorted(each, judge::plainBaseline))
                        .toList(),
                shuffle.sorted(candidate, judge::plainCandidate));
    }

    private void compareElements(String path, List<JsonNode> baselines, JsonNode candidate) {
        IntSummaryStatistics sizes = baselines.stream().mapToInt(JsonNode::size).summaryStatistics();
        String baselineSize = baselines.get(0).size() + " elements";
        if (sizes.getMin() != sizes.getMax() && Likeness.ofSize(sizes, candidate.size())) {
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
