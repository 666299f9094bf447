package dev.fairing.dropwizard.lanes;

import static java.util.Objects.requireNonNull;

import dev.fairing.dropwizard.jersey.Destination;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Each route's lane, the reason for it, and the lanes that its requests have taken. */
public record LaneTable(@Nullable String allOnJersey, List<Row> routes, Map<String, Long> otherRequests) {
    /** The method is "*" for a locator, which stands for all of its sub-resource. */
    public record Row(
            String method, String path, String target, String lane, String reason, Map<String, Long> requests) {}

    private record Verdict(Lane lane, String reason) {}

    public static LaneTable of(Service service) {
        Lanes lanes = service.lanes();
        List<Row> rows = new ArrayList<>();
        for (Destination route : lanes.destinations()) {
            if (!route.isImplicit()) {
                String path = service.servletPath() + route.template() + (route.httpMethod() == null ? "/..." : "");
                Verdict verdict = judge(service, route, path.isEmpty() ? "/" : path);
                path = service.contextPath() + path;
                rows.add(new Row(
                        Objects.requireNonNullElse(route.httpMethod(), "*"),
                        path.isEmpty() ? "/" : path,
                        route.name(),
                        verdict.lane.label(),
                        verdict.reason,
                        counts(lanes, route)));
            }
        }
        rows.sort(Comparator.comparing(Row::path).thenComparing(Row::method).thenComparing(Row::target));
        return new LaneTable(lanes.linked() == null ? lanes.obstacle() : null, rows, counts(lanes, null));
    }

    private static Verdict judge(Service service, Destination route, String pathInContext) {
        Lanes.Linked linked = service.lanes().linked();
        if (linked == null || route.jerseyReason() != null) {
            return new Verdict(
                    Lane.JERSEY, linked == null ? service.lanes().obstacle() : requireNonNull(route.jerseyReason()));
        }
        ServletChain chain = service.chain().orElse(null);
        if (chain == null) {
            return new Verdict(Lane.FILTERED, "no connector has type: fairing");
        }
        Stream<String> filters = chain.mappings().stream()
                .filter(mapping -> mapping.matches(pathInContext))
                .map(mapping -> "servlet filter " + mapping.filter());
        return Stream.concat(
                        Stream.of(chain.obstacle(), route.servletReason(), linked.servletReason())
                                .filter(Objects::nonNull),
                        filters)
                .findFirst()
                .map(reason -> new Verdict(Lane.FILTERED, reason))
                .orElseGet(() -> new Verdict(Lane.DIRECT, exceptions(chain, pathInContext)));
    }

    /** Filters are mapped to paths, so one may apply to some requests of a route with variables. */
    private static String exceptions(ServletChain chain, String pathInContext) {
        String fixed = pathInContext.replaceFirst("(\\{|\\.\\.\\.).*", "");
        return chain.mappings().stream()
                .filter(mapping -> !fixed.equals(pathInContext)
                        && (mapping.pattern().startsWith("*")
                                || mapping.pattern().startsWith(fixed)))
                .map(mapping -> "filtered on " + mapping.pattern() + ", for servlet filter " + mapping.filter())
                .findFirst()
                .orElse("no servlet filter applies");
    }

    private static Map<String, Long> counts(Lanes lanes, @Nullable Destination route) {
        Map<String, Long> counts = new LinkedHashMap<>();
        Arrays.stream(Lane.values()).forEach(lane -> counts.put(lane.label(), lanes.counted(route, lane)));
        return counts;
    }

    public void log(Logger log) {
        if (allOnJersey != null) {
            log.warn("Every route stays on Jersey, as {}", allOnJersey);
        }
        if (!routes.isEmpty()) {
            String format = "    %-7s %-" + widest(Row::path) + "s  %-8s  %-" + widest(Row::target) + "s  %s";
            log.info(
                    "The lane of each route:\n\n{}\n",
                    routes.stream()
                            .map(row -> String.format(format, row.method, row.path, row.lane, row.target, row.reason))
                            .collect(Collectors.joining("\n")));
        }
    }

    private int widest(Function<Row, String> column) {
        return routes.stream().map(column).mapToInt(String::length).max().orElse(1);
    }
}
