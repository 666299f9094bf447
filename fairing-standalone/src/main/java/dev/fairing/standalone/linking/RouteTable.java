package dev.fairing.standalone.linking;

import dev.fairing.standalone.model.Roles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lists the routes for a person to read at start-up. */
public final class RouteTable {
    private record Row(String method, String path, String thread, String target, String roles) {}

    private final Linker linker;
    private final boolean rolesEnforced;
    private final List<Row> rows = new ArrayList<>();

    private RouteTable(Linker linker, boolean rolesEnforced) {
        this.linker = linker;
        this.rolesEnforced = rolesEnforced;
    }

    public static String of(Linker linker, String basePath, boolean preMatching, boolean rolesEnforced) {
        RouteTable table = new RouteTable(linker, rolesEnforced);
        table.collect(linker.roots, basePath, List.of(), Roles.ANYONE, preMatching ? "a pre-matching filter" : null);
        List<Row> rows = table.rows;
        rows.sort(Comparator.comparing(Row::path).thenComparing(Row::method));
        int paths = rows.stream().mapToInt(row -> row.path.length()).max().orElse(1);
        int threads = rows.stream().mapToInt(row -> row.thread.length()).max().orElse(1);
        int targets = rows.stream().mapToInt(row -> row.target.length()).max().orElse(1);
        boolean anyRoles = rows.stream().anyMatch(row -> !row.roles.equals(Roles.ANYONE.toString()));
        String format =
                "    %-7s %-" + paths + "s  %-" + threads + "s  " + (anyRoles ? "%-" + targets + "s  for %s" : "%s");
        return rows.isEmpty()
                ? "    none"
                : rows.stream()
                        .map(row -> String.format(format, row.method, row.path, row.thread, row.target, row.roles))
                        .collect(Collectors.joining("\n"));
    }

    /** @param obstacle what keeps these routes off the event loop */
    private void collect(
            Linker.Linked linked, String prefix, List<Class<?>> above, Roles ofLocators, @Nullable String obstacle) {
        for (LinkedRoute route : linked.routes()) {
            String path = prefix + route.template();
            Class<?> located = route.method.locatedType();
            Roles roles = ofLocators.and(route.method.roles());
            String admitted = roles
                    + (rolesEnforced || roles.deniesAll() || roles.admitsAnyone() ? "" : " (left to the application)");
            if (route.httpMethod() != null) {
                String thread = !route.method.nonBlocking()
                        ? "worker"
                        : route.endpoint.cached() != null
                                ? "worker (cached)"
                                : obstacle == null ? "event loop" : "worker (behind " + obstacle + ")";
                rows.add(new Row(
                        route.name.method(), path.isEmpty() ? "/" : path, thread, route.method.name(), admitted));
            } else if (above.contains(located)
                    || linker.subResource(located).routes().isEmpty()) {
                rows.add(new Row("*", path + "/...", "worker", route.method.name(), admitted));
            } else {
                List<Class<?>> chain = new ArrayList<>(above);
                chain.add(located);
                collect(linker.subResource(located), path, chain, roles, "a locator");
            }
        }
    }
}
