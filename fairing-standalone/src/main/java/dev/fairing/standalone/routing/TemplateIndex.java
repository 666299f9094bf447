package dev.fairing.standalone.routing;

import dev.fairing.core.routing.SegmentTree;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the first of many templates, in the specification's order, that matches a path. */
final class TemplateIndex<V> {
    /** @param whole whether the template must use up the path, as a method's must and a locator's need not */
    record Entry<V>(PathTemplate template, boolean whole, V value) {}

    private final List<Entry<V>> ranked;
    private final SegmentTree tree;

    TemplateIndex(List<Entry<V>> entries) {
        // The last key makes a tie, which the specification leaves open, come out the same on every run.
        ranked = entries.stream()
                .sorted(Comparator.<Entry<V>, PathTemplate>comparing(Entry::template, PathTemplate.PRECEDENCE)
                        .thenComparing(entry -> !entry.whole())
                        .thenComparing(entry -> entry.template().regex()))
                .toList();
        tree = new SegmentTree(
                ranked.stream().map(entry -> entry.template().leadingSegments()).toList());
    }

    /** Advances the match by the best template, and returns its value. */
    @Nullable
    V consume(PathMatch match) {
        int rank = -1;
        while ((rank = tree.next(match.path(), match.position(), rank)) != SegmentTree.NONE) {
            Entry<V> entry = ranked.get(rank);
            if (entry.template().consume(match, entry.whole())) {
                return entry.value();
            }
        }
        return null;
    }
}
