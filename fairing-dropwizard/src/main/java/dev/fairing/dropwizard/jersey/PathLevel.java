package dev.fairing.dropwizard.jersey;

import dev.fairing.core.routing.SegmentTree;
import jakarta.ws.rs.HttpMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.glassfish.jersey.uri.PathPattern;
import org.jspecify.annotations.Nullable;

/** Chooses among Jersey's own path patterns, in Jersey's order, but tries only those that can match. */
final class PathLevel implements Node {
    /** @param httpMethods those that the branch serves at the end of the path, or null if it leads further */
    record Branch(PathPattern pattern, @Nullable Set<?> httpMethods, Recorders recorders, Node next) {}

    record Hit(Branch branch, MatchResult match) {
        String rest() {
            return Objects.requireNonNullElse(match.group(match.groupCount()), "");
        }
    }

    private static final Pattern LITERAL = Pattern.compile("[\\w.~-]+");
    private static final Pattern VARIABLE = Pattern.compile("\\{[\\w.-]+}");

    private final List<Branch> branches = new ArrayList<>();
    private final SegmentTree tree;

    PathLevel(List<Object> routes, JerseyRuntime runtime, Pins pins, String above) {
        List<String[]> leadingSegments = new ArrayList<>();
        for (Object route : routes) {
            PathPattern pattern = Internals.field(route, "routingPattern", PathPattern.class);
            String template = pattern.getTemplate().getTemplate().replaceFirst("/$", "");
            List<Object> chain = Internals.elements(route, "routers", Object.class);
            branches.add(new Branch(
                    pattern,
                    Internals.optionalField(route, "httpMethods", Set.class),
                    new Recorders(chain),
                    Node.link(chain.get(chain.size() - 1), runtime, pins, above + template)));
            leadingSegments.add(Arrays.stream(template.split("/"))
                    .skip(1)
                    .takeWhile(segment -> LITERAL.matcher(segment).matches()
                            || VARIABLE.matcher(segment).matches())
                    .map(segment -> segment.startsWith("{") ? SegmentTree.ANY : segment)
                    .toArray(String[]::new));
        }
        tree = new SegmentTree(leadingSegments);
    }

    /**
     * Jersey departs from the specification here: a pattern that matches, but lacks the HTTP method, gives way to a
     * later one that has it, unless a branch that leads further comes between them.
     */
    @Nullable
    Hit find(String path, String httpMethod) {
        Hit lacking = null;
        for (int rank = tree.next(path, 0, -1); rank != SegmentTree.NONE; rank = tree.next(path, 0, rank)) {
            Branch branch = branches.get(rank);
            MatchResult match = branch.pattern.match(path);
            if (match == null) {
                continue;
            }
            Hit hit = new Hit(branch, match);
            Set<?> served = branch.httpMethods;
            if (served == null) {
                return lacking == null ? hit : lacking;
            }
            if (served.contains(httpMethod)
                    || (httpMethod.equals(HttpMethod.HEAD) && served.contains(HttpMethod.GET))) {
                return hit;
            }
            lacking = lacking == null ? hit : lacking;
        }
        return lacking;
    }

    @Override
    public void collect(List<Destination> into) {
        branches.forEach(branch -> branch.next.collect(into));
    }
}
