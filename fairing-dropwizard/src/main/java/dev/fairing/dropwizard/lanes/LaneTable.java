package dev.fairing.dropwizard.lanes;

import dev.fairing.cache.routes.RouteFigures;
import dev.fairing.dropwizard.jersey.Destination;
import dev.fairing.dropwizard.jersey.Obstacle;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Each route's lane, every reason why it is not a faster one, and the lanes that its requests have taken. Also the reply cache's figures. */
public record LaneTable(
        @Nullable String allOnJersey,
        List<Row> routes,
        Map<String, Long> otherRequests,
        List<Map<String, Object>> cache) {
    /**
     * One route.
     *
     * @param method "*" for a locator, which stands for all of its sub-resource
     * @param reason the first of the reasons, or for a direct route the servlet filters that it runs
     */
    public record Row(
            String method,
            String path,
            String target,
            String lane,
            String reason,
            List<Reason> reasons,
            Map<String, Long> requests) {}

    /** An obstacle, and the fastest lane that it leaves open. */
    public record Reason(String lane, String reason, String remedy) {}

    public static LaneTable of(Service service) {
        Lanes lanes = service.lanes();
        LaneRules rules = new LaneRules(service);
        ServletChain chain = service.chain();
        List<Row> rows = lanes.destinations().stream()
                .filter(route -> !route.isImplicit())
                .map(route -> rowOf(service, rules, chain, route))
                .sorted(Comparator.comparing(Row::path)
                        .thenComparing(Row::method)
                        .thenComparing(Row::target))
                .toList();
        String allOnJersey =
                lanes.obstacles().stream().map(Obstacle::reason).findFirst().orElse(null);
        return new LaneTable(
                allOnJersey,
                rows,
                counts(lanes, null),
                lanes.cache().figures().stream().map(RouteFigures::asEntry).toList());
    }

    private static Row rowOf(Service service, LaneRules rules, ServletChain chain, Destination route) {
        String inContext = service.servletPath() + route.template() + (route.httpMethod() == null ? "/..." : "");
        List<Reason> reasons = rules.limitsOf(route, chain).stream()
                .map(limit -> new Reason(
                        limit.lane().label(),
                        limit.obstacle().reason(),
                        limit.obstacle().remedy()))
                .toList();
        return new Row(
                Objects.requireNonNullElse(route.httpMethod(), "*"),
                orRoot(service.contextPath() + inContext),
                route.name(),
                reasons.isEmpty() ? Lane.DIRECT.label() : reasons.get(0).lane,
                reasons.isEmpty() ? filtersOf(chain, orRoot(inContext)) : reasons.get(0).reason,
                reasons,
                counts(service.lanes(), route));
    }

    private static String orRoot(String path) {
        return path.isEmpty() ? "/" : path;
    }

    private static String filtersOf(ServletChain chain, String pathInContext) {
        List<String> names = chain.namesFor(pathInContext);
        return names.isEmpty() ? "no servlet filter applies" : "runs " + String.join(", ", names);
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
            log.info("The lane of each route:\n\n{}\n{}", rowsAsText(), remediesAsText());
        }
    }

    private String rowsAsText() {
        String format = "    %-7s %-" + widest(Row::path) + "s  %-8s  %-" + widest(Row::target) + "s  %s";
        return routes.stream()
                .map(row -> String.format(format, row.method, row.path, row.lane, row.target, allReasonsOf(row)))
                .collect(Collectors.joining("\n"));
    }

    private static String allReasonsOf(Row row) {
        return row.reasons.isEmpty()
                ? row.reason
                : row.reasons.stream().map(Reason::reason).collect(Collectors.joining("; "));
    }

    /** Each stands once, however many routes it concerns. */
    private String remediesAsText() {
        String remedies = routes.stream()
                .flatMap(row -> row.reasons.stream())
                .distinct()
                .map(each -> "    " + each.reason + ": " + each.remedy + "\n")
                .collect(Collectors.joining());
        return remedies.isEmpty() ? "" : "\nWhat to change for a faster lane:\n\n" + remedies;
    }

    private int widest(Function<Row, String> column) {
        return routes.stream().map(column).mapToInt(String::length).max().orElse(1);
    }
}
