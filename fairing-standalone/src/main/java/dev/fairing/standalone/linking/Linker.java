package dev.fairing.standalone.linking;

import dev.fairing.core.engine.Filters;
import dev.fairing.core.engine.Route;
import dev.fairing.standalone.model.Problems;
import dev.fairing.standalone.response.WriterChoices;
import dev.fairing.standalone.routing.Router;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.lang.reflect.InaccessibleObjectException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Turns endpoints into routers of routes: the roots at once, and each sub-resource class once. */
public final class Linker {
    /** The routes of the root resources, or of one sub-resource class. */
    record Linked(List<LinkedRoute> routes, Router<LinkedRoute> router) {}

    final Linked roots;

    private final Endpoints source;
    private final WriterChoices writersWithoutRoute;
    private final Map<Class<?>, Linked> subResources = new ConcurrentHashMap<>();
    private final Map<Class<?>, ValueSource> factories = new ConcurrentHashMap<>();

    public Linker(Endpoints source, Problems problems) {
        this.source = source;
        this.writersWithoutRoute = source.writers(List.of());
        this.roots = link(source.roots(problems), problems);
        linkDeclaredSubResources(roots, problems);
    }

    /** A class that no locator declared is linked by the first request that meets it, and fails each if it cannot be. */
    Linked subResource(Class<?> type) {
        return Problems.linkOnce(subResources, type, problems -> link(source.ofSubResource(type, problems), problems));
    }

    ValueSource factory(Class<?> type) {
        return Problems.linkOnce(factories, type, problems -> source.instancesOf(type, problems));
    }

    private void linkDeclaredSubResources(Linked parent, Problems problems) {
        for (LinkedRoute route : parent.routes) {
            Class<?> type = route.method.locatedType();
            if (route.httpMethod() == null && !subResources.containsKey(type)) {
                Linked child = link(source.ofSubResource(type, problems), problems);
                subResources.put(type, child);
                linkDeclaredSubResources(child, problems);
            }
        }
    }

    private Linked link(List<Endpoint> endpoints, Problems problems) {
        List<LinkedRoute> routes = new ArrayList<>();
        for (Endpoint endpoint : endpoints) {
            try {
                routes.add(new LinkedRoute(endpoint, source));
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

    /** Writes what has no route, such as a 404. */
    public WriterChoices writersWithoutRoute() {
        return writersWithoutRoute;
    }

    /** Sends the reply with which a filter has aborted the request before a locator. */
    Route abortedWith(Response response) {
        Filters global = source.globalFilters();
        return new Route(
                new Filters(List.of(), global.response(), global.reader(), global.writer()),
                List.of(call -> call.result(response)),
                false);
    }

    /** Answers an OPTIONS request that no method takes. */
    Route options(String allow) {
        return new Route(
                source.globalFilters(),
                List.of(call -> call.result(
                        Response.ok().header(HttpHeaders.ALLOW, allow).build())),
                false);
    }
}
