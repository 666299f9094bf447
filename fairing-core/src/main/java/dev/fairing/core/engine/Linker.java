package dev.fairing.core.engine;

import dev.fairing.core.model.Problems;
import dev.fairing.core.routing.Router;
import java.lang.reflect.InaccessibleObjectException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Turns the host's endpoints into routers of routes: the roots at once, and each sub-resource class once. */
final class Linker {
    /** The routes of the root resources, or of one sub-resource class. */
    record Linked(List<Route> routes, Router<Route> router) {}

    final Linked roots;

    private final Host host;
    private final Map<Class<?>, Linked> subResources = new ConcurrentHashMap<>();
    private final Map<Class<?>, ValueSource> factories = new ConcurrentHashMap<>();

    Linker(Host host, Problems problems) {
        this.host = host;
        this.roots = link(host.endpoints(problems), problems);
        linkDeclaredSubResources(roots, problems);
    }

    /** A class that no locator declared is linked by the first request that meets it, and fails each if it cannot be. */
    Linked subResource(Class<?> type) {
        return Problems.linkOnce(
                subResources, type, problems -> link(host.subResourceEndpoints(type, problems), problems));
    }

    ValueSource factory(Class<?> type) {
        return Problems.linkOnce(factories, type, problems -> host.instancesOf(type, problems));
    }

    private void linkDeclaredSubResources(Linked parent, Problems problems) {
        for (Route route : parent.routes) {
            Class<?> type = route.method.locatedType();
            if (route.httpMethod() == null && !subResources.containsKey(type)) {
                Linked child = link(host.subResourceEndpoints(type, problems), problems);
                subResources.put(type, child);
                linkDeclaredSubResources(child, problems);
            }
        }
    }

    private Linked link(List<Endpoint> endpoints, Problems problems) {
        List<Route> routes = new ArrayList<>();
        for (Endpoint endpoint : endpoints) {
            try {
                routes.add(new Route(endpoint, host));
            } catch (InaccessibleObjectException e) {
                problems.add(
                        endpoint.method().name(),
                        "the method cannot be called (" + e.getMessage() + ")",
                        "Open its package to Fairing");
            }
        }
        return new Linked(
                routes,
                new Router<>(
                        routes,
                        (first, second) -> problems.add(
                                second.method.name(),
                                "it takes the same requests as " + first.method.name(),
                                "Give one of them another path, HTTP method or media type")));
    }
}
