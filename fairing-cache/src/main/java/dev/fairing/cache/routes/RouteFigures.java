package dev.fairing.cache.routes;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The current figures of a cached route. Methods that overload one name are counted together. */
public final class RouteFigures {
    private final List<CachedRoute> routes;

    RouteFigures(List<CachedRoute> routes) {
        this.routes = routes;
    }

    /** Such as {@code ItemResource#list}. */
    public String name() {
        return routes.get(0).name;
    }

    /** The requests that a stored reply has answered. */
    public long hits() {
        return routes.stream().mapToLong(route -> route.hits.sum()).sum();
    }

    /** The requests for which the method has run. */
    public long misses() {
        return routes.stream().mapToLong(route -> route.misses.sum()).sum();
    }

    /** The memory that its replies hold. */
    public long bytes() {
        return routes.stream().mapToLong(route -> route.replies.bytes()).sum();
    }

    /** Its entry on the admin page. */
    public Map<String, Object> asEntry() {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("target", name());
        entry.put("rule", routes.get(0).rule.toString());
        entry.put("hits", hits());
        entry.put("misses", misses());
        entry.put("bytes", bytes());
        routes.stream()
                .map(CachedRoute::whyNotKept)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(reason -> entry.put("lastNotKept", reason));
        return entry;
    }
}
