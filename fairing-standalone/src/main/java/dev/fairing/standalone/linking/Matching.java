package dev.fairing.standalone.linking;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Route;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.standalone.model.Roles;
import dev.fairing.standalone.response.WriterChoices;
import dev.fairing.standalone.routing.MethodTable;
import dev.fairing.standalone.routing.PathMatch;
import dev.fairing.standalone.routing.Router;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One request's way to its route. {@link #advance} runs none of the user's code, so the event loop can learn from it
 * where the request should run; a locator stops it until a worker has called that.
 */
public final class Matching {
    /** What is matched, as pre-matching filters have left it. */
    public interface Subject {
        String method();

        /** When the engine got the request, by {@link System#nanoTime}. It is known only if a route is cached. */
        long startNanos();

        /** The encoded path below the base URI. Null if it is not below it. */
        @Nullable
        String path();

        /** The lines of a header as one list. */
        @Nullable
        String header(String name);
    }

    private static final int MAX_LOCATORS = 256;

    private final Call call;
    private final Subject request;
    private final Linker linker;
    private final PathMatch path;
    /** The resource method or locator that was reached. */
    private @Nullable LinkedRoute route;

    private MediaType type = MediaType.WILDCARD_TYPE;
    /** Set in place of a route, for an OPTIONS request that no method takes. */
    private @Nullable String allow;

    private boolean complete;
    private boolean outside;
    private List<Object> resources = List.of();
    /** It is thrown only where its exception mapper may block. */
    private @Nullable RuntimeException refusal;

    private List<LinkedRoute> locators = List.of();
    /** Gives the root resource that was matched, until it is asked for that. */
    private @Nullable ValueSource unmade;
    /** The locator whose filters are running. */
    private @Nullable Endpoint checking;

    public Matching(Call call, Subject request, Linker linker) {
        this.call = call;
        this.request = request;
        this.linker = linker;
        String below = null;
        try {
            below = request.path();
            outside = below == null;
            refusal = outside ? new NotFoundException() : null;
        } catch (WebApplicationException e) {
            refusal = e;
        }
        this.path = new PathMatch(below == null ? "/" : below);
        if (refusal == null) {
            advance(linker.roots.router());
        }
    }

    public @Nullable Route peek() {
        return route == null || route.httpMethod() == null ? null : route.route;
    }

    /**
     * Calls the locators on the way, and makes the resource. A resource with roles is made only when they have been
     * checked, since its constructor could otherwise tell anyone which ids exist.
     */
    public Route complete() throws Throwable {
        throwIfRefused();
        while (route != null && route.httpMethod() == null) {
            unmade = route.endpoint.instance();
            Response aborted = filterBefore(route);
            if (aborted != null) {
                unmade = null;
                return linker.abortedWith(aborted);
            }
            descend(locate(route));
        }
        if (route == null) {
            return linker.options(requireNonNull(allow));
        }
        unmade = route.endpoint.instance();
        if (route.method.roles().admitsAnyone()) {
            makeResource();
        }
        complete = true;
        return route.route;
    }

    /** Returns the response with which a filter has aborted the request. */
    private @Nullable Response filterBefore(LinkedRoute locator) throws IOException {
        checking = locator.endpoint;
        try {
            for (ContainerRequestFilter filter : locator.endpoint.filters().request()) {
                filter.filter(call.session().requestContext());
            }
            return call.session().abortResponse();
        } finally {
            checking = null;
        }
    }

    private Router<LinkedRoute> locate(LinkedRoute locator) throws Throwable {
        makeResource();
        locator.route.run(call);
        Object located =
                call.result() instanceof Class<?> named ? linker.factory(named).get(call) : call.result();
        if (located == null) {
            throw new NotFoundException();
        }
        enter(located);
        return linker.subResource(located.getClass()).router();
    }

    /** Makes the root resource that was matched, unless that has been done. */
    public void makeResource() {
        ValueSource instance = unmade;
        unmade = null;
        try {
            if (instance != null) {
                enter(requireNonNull(instance.get(call)));
            }
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable checked) {
            // The cause is taken out again before a mapper is looked for.
            throw new CompletionException(checked);
        }
    }

    private void enter(Object resource) {
        resources = resources.isEmpty()
                ? List.of(resource)
                : Stream.concat(Stream.of(resource), resources.stream()).toList();
        call.resource(resource);
    }

    /** Whether the path lies outside the base URI, so that the request is not the application's. */
    public boolean isOutside() {
        return outside;
    }

    public PathMatch path() {
        return path;
    }

    /** What the reply would best be. */
    public MediaType type() {
        return type;
    }

    /** The resource instances matched so far, the last first. */
    public List<Object> resources() {
        return resources;
    }

    /** The resource method that will run, or the locator whose filters are running. Otherwise null. */
    public @Nullable Endpoint endpoint() {
        return complete ? requireNonNull(route).endpoint : checking;
    }

    /** Adds the roles of the locators that the request has come through. */
    public Roles withLocators(Roles own) {
        Roles all = own;
        for (LinkedRoute locator : locators) {
            all = locator.method.roles().admitsAnyone() ? all : all.and(locator.method.roles());
        }
        return all;
    }

    public WriterChoices writers() {
        return complete ? requireNonNull(route).writers : linker.writersWithoutRoute();
    }

    private void throwIfRefused() {
        if (refusal != null) {
            throw refusal;
        }
    }

    /** Goes on in the sub-resource that the locator {@link #route} has returned. */
    private void descend(Router<LinkedRoute> subResource) {
        if (locators.size() == MAX_LOCATORS) {
            throw new NotFoundException("The path leads through more than " + MAX_LOCATORS + " sub-resources");
        }
        locators = locators.isEmpty() ? new ArrayList<>() : locators;
        locators.add(requireNonNull(route));
        route = null;
        advance(subResource);
        throwIfRefused();
    }

    private void advance(Router<LinkedRoute> router) {
        try {
            Router.Target<LinkedRoute> target = router.match(path);
            if (target instanceof MethodTable<LinkedRoute> methods) {
                select(methods);
            } else if (target instanceof Router.Locator<LinkedRoute> found) {
                route = found.locator();
                path.name(route.variables);
            } else {
                refusal = new NotFoundException();
            }
        } catch (RuntimeException e) {
            refusal = e;
        }
    }

    private void select(MethodTable<LinkedRoute> methods) {
        String method = request.method();
        if (method.equals(HttpMethod.OPTIONS) && !methods.handles(method)) {
            allow = methods.allow();
            path.name(methods.any().variables);
            call.exchange().route(nameOf(methods.any(), method));
            return;
        }
        MethodTable.Choice<LinkedRoute> choice =
                methods.select(method, request.header(HttpHeaders.CONTENT_TYPE), request.header(HttpHeaders.ACCEPT));
        route = choice.route();
        type = choice.type();
        path.name(route.variables);
        call.exchange().route(nameOf(route, method));
    }

    /** A locator counts once however often it recurs, so that clients cannot make up new names without end. */
    private RouteName nameOf(LinkedRoute last, String method) {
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
