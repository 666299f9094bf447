package dev.fairing.core.engine;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.core.routing.MethodTable;
import dev.fairing.core.routing.PathMatch;
import dev.fairing.core.routing.Router;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request's way to its route. {@link #advance} runs none of the user's code, so the event loop can learn from it
 * where the request should run; a locator stops it until a worker has called that.
 */
final class Matching {
    private static final int MAX_LOCATORS = 256;

    final PathMatch path;

    /** The resource method or locator that was reached. */
    @Nullable
    Route route;

    /** What the reply would best be. */
    MediaType type = MediaType.WILDCARD_TYPE;

    /** Set in place of a route, for an OPTIONS request that no method takes. */
    @Nullable
    String allow;

    private final Session session;
    private final Exchange exchange;
    private @Nullable RuntimeException refusal;
    private List<Route> locators = List.of();

    Matching(Session session, Exchange exchange, Router<Route> roots) {
        this.session = session;
        this.exchange = exchange;
        String below = null;
        try {
            below = session.path();
            refusal = below == null ? new NotFoundException() : null;
        } catch (WebApplicationException e) {
            refusal = e;
        }
        this.path = new PathMatch(below == null ? "/" : below);
        if (refusal == null) {
            advance(roots);
        }
    }

    /** Throws what the request was refused with, which waits until its exception mapper may block. */
    void throwIfRefused() {
        if (refusal != null) {
            throw refusal;
        }
    }

    /** Goes on in the sub-resource that the locator {@link #route} has returned. */
    void descend(Router<Route> subResource) {
        if (locators.size() == MAX_LOCATORS) {
            throw new NotFoundException("The path leads through more than " + MAX_LOCATORS + " sub-resources");
        }
        locators = locators.isEmpty() ? new ArrayList<>() : locators;
        locators.add(requireNonNull(route));
        route = null;
        advance(subResource);
        throwIfRefused();
    }

    private void advance(Router<Route> router) {
        try {
            Router.Target<Route> target = router.match(path);
            if (target instanceof MethodTable<Route> methods) {
                select(methods);
            } else if (target instanceof Router.Locator<Route> found) {
                route = found.locator();
                path.name(route.variables);
            } else {
                refusal = new NotFoundException();
            }
        } catch (RuntimeException e) {
            refusal = e;
        }
    }

    private void select(MethodTable<Route> methods) {
        String method = session.method();
        if (method.equals(HttpMethod.OPTIONS) && !methods.handles(method)) {
            allow = methods.allow();
            path.name(methods.any().variables);
            exchange.route(nameOf(methods.any(), method));
            return;
        }
        MethodTable.Choice<Route> choice =
                methods.select(method, session.header(HttpHeaders.CONTENT_TYPE), session.header(HttpHeaders.ACCEPT));
        route = choice.route();
        type = choice.type();
        path.name(route.variables);
        exchange.route(nameOf(route, method));
    }

    /** A locator counts once however often it recurs, so that clients cannot make up new names without end. */
    private RouteName nameOf(Route last, String method) {
        if (locators.isEmpty()) {
            return method.equals(last.name.method()) ? last.name : new RouteName(method, last.name.template());
        }
        StringBuilder template = new StringBuilder();
        for (int i = 0; i < locators.size(); i++) {
            if (locators.indexOf(locators.get(i)) == i) {
                template.append(locators.get(i).template());
            }
        }
        template.append(last.template());
        return new RouteName(method, template.isEmpty() ? "/" : template.toString());
    }
}
