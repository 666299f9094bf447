package dev.fairing.core.routing;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rules out, by their leading segments, most of the templates that cannot match a path. Trying those that are left, in
 * order, gives the answer of trying all, at a cost that does not grow with their number.
 */
public final class SegmentTree {
    /** Among leading segments, one that any text fills. No literal is spelt so, as braces are escaped. */
    public static final String ANY = "{}";

    public static final int NONE = Integer.MAX_VALUE;

    private static final class Node {
        final Map<String, Node> literals = new HashMap<>();

        @Nullable
        Node any;

        int[] ranks = {};
    }

    private final Node root = new Node();

    /** Takes, for each template in order, the segments with which every path that it matches starts. */
    public SegmentTree(List<String[]> leadingSegments) {
        for (int rank = 0; rank < leadingSegments.size(); rank++) {
            Node node = root;
            for (String segment : leadingSegments.get(rank)) {
                if (segment.equals(ANY)) {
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

    /**
     * The rank of the next template that may match, or {@link #NONE}.
     *
     * @param at the end of the path or the offset of a slash
     * @param after a rank, or -1 for the first
     */
    public int next(String path, int at, int after) {
        return next(root, path, at, after);
    }

    private static int next(Node node, String path, int at, int after) {
        int best = NONE;
        for (int rank : node.ranks) {
            if (rank > after) {
                best = rank;
                break;
            }
        }
        if (at < path.length()) {
            int end = Segments.end(path, at + 1);
            Node literal = node.literals.isEmpty() ? null : node.literals.get(path.substring(at + 1, end));
            if (literal != null) {
                best = Math.min(best, next(literal, path, end, after));
            }
            if (node.any != null) {
                best = Math.min(best, next(node.any, path, end, after));
            }
        }
        return best;
    }
}
