package dev.fairing.core.routing;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first of many templates, in the specification's order, that matches a path. A tree of their leading
 * segments only rules templates out, so the answer is that of trying each in turn, at a cost that does not grow with
 * their number.
 */
final class TemplateIndex<V> {
    /** @param whole whether the template must use up the path, as a method's must and a locator's need not */
    record Entry<V>(PathTemplate template, boolean whole, V value) {}

    private static final class Node {
        final Map<String, Node> literals = new HashMap<>();

        @Nullable
        Node any;

        int[] ranks = {};
    }

    private final List<Entry<V>> ranked;
    private final Node root = new Node();

    TemplateIndex(List<Entry<V>> entries) {
        // The last key makes a tie, which the specification leaves open, come out the same on every run.
        ranked = entries.stream()
                .sorted(Comparator.<Entry<V>, PathTemplate>comparing(Entry::template, PathTemplate.PRECEDENCE)
                        .thenComparing(entry -> !entry.whole())
                        .thenComparing(entry -> entry.template().regex()))
                .toList();
        for (int rank = 0; rank < ranked.size(); rank++) {
            Node node = root;
            for (String segment : ranked.get(rank).template().leadingSegments()) {
                if (segment.equals(PathTemplate.ANY_SEGMENT)) {
                    node.any = node.any == null ? new Node() : node.any;
                    node = node.any;
                } else {
                    node = node.literals.computeIfAbsent(segment, unused -> new Node());
                }
            }
            node.ranks = Arrays.copyOf(node.ranks, node.ranks.length + 1);
            node.ranks[node.ranks.length - 1] = rank;
        }
    }

    /** Advances the match by the best template, and returns its value. */
    @Nullable
    V consume(PathMatch match) {
        int rank = -1;
        while ((rank = nextCandidate(root, match.path(), match.position(), rank)) != Integer.MAX_VALUE) {
            Entry<V> entry = ranked.get(rank);
            if (entry.template().consume(match, entry.whole())) {
                return entry.value();
            }
        }
        return null;
    }

    private static int nextCandidate(Node node, String path, int at, int after) {
        int best = Integer.MAX_VALUE;
        for (int rank : node.ranks) {
            if (rank > after) {
                best = rank;
                break;
            }
        }
        if (at < path.length()) {
            int end = PathMatch.endOfSegment(path, at + 1);
            Node literal = node.literals.isEmpty() ? null : node.literals.get(path.substring(at + 1, end));
            if (literal != null) {
                best = Math.min(best, nextCandidate(literal, path, end, after));
            }
            if (node.any != null) {
                best = Math.min(best, nextCandidate(node.any, path, end, after));
            }
        }
        return best;
    }
}
