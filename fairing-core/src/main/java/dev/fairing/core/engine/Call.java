package dev.fairing.core.engine;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.routing.PathMatch;
import dev.fairing.core.routing.Router;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way in: from matching, through filters and the route's steps, to the result of the resource
 * method. The {@link Responder} takes it from there.
 */
public final class Call {
    private static final Object[] NO_ARGUMENTS = {};

    final Engine engine;
    final Session session;

    @Nullable
    Object[] arguments = NO_ARGUMENTS;

    @Nullable
    Object result;

    private final Exchange exchange;
    private final Responder responder;
    private @Nullable Matching matching;
    private @Nullable Route route;
    private @Nullable Object resource;
    private List<Object> parents = List.of();
    private @Nullable Suspension suspension;

    Call(Engine engine, Exchange exchange) {
        this.engine = engine;
        this.exchange = exchange;
        this.responder = new Responder(this);
        this.session = engine.host.open(this);
    }

    /** Runs on the transport's thread, and chooses the thread for the rest. */
    void start() {
        Route found = engine.preMatchingFilters.isEmpty() ? match().route : null;
        Runnable task = () -> session.runInScope(this::serve);
        if (found != null && found.method.nonBlocking()) {
            exchange.dispatchNonBlocking(task);
        } else {
            exchange.dispatch(task);
        }
    }

    private void serve() {
        try {
            session.reached(Session.Stage.START);
            Reply early = filter(engine.preMatchingFilters);
            if (early == null) {
                early = routeAndFilter();
            }
            if (early != null) {
                responder.respond(early);
            } else {
                invoke(requireNonNull(route));
            }
        } catch (Throwable failure) {
            if (suspension != null) {
                suspension.fail(failure);
            } else {
                responder.fail(failure);
            }
        }
    }

    /** Returns the reply if there is one without calling a resource method. */
    private @Nullable Reply routeAndFilter() throws Throwable {
        session.reached(Session.Stage.MATCHING);
        Matching way = match();
        way.throwIfRefused();
        while (way.route != null && way.route.httpMethod() == null) {
            way.descend(locate(way.route));
        }
        if (way.route != null) {
            instantiate(way.route);
            route = way.route;
        }
        session.reached(Session.Stage.MATCHED);
        try {
            Reply aborted = filter(filters().request());
            return aborted == null && way.allow != null ? Reply.allowing(way.allow) : aborted;
        } finally {
            session.reached(Session.Stage.REQUEST_FILTERED);
        }
    }

    private Matching match() {
        if (matching == null) {
            matching = new Matching(session, exchange, engine.linker.roots.router());
        }
        return matching;
    }

    private Router<Route> locate(Route locator) throws Throwable {
        instantiate(locator);
        session.reached(Session.Stage.LOCATOR_MATCHED);
        runSteps(locator);
        Object located =
                result instanceof Class<?> type ? engine.linker.factory(type).get(this) : result;
        if (located == null) {
            throw new NotFoundException();
        }
        parents = new ArrayList<>(parents);
        parents.add(0, resource());
        resource = located;
        session.reached(Session.Stage.SUB_RESOURCE_LOCATED);
        return engine.linker.subResource(located.getClass()).router();
    }

    private void instantiate(Route reached) throws Throwable {
        ValueSource instance = reached.endpoint.instance();
        if (instance != null) {
            resource = instance.get(this);
        }
    }

    private @Nullable Reply filter(List<ContainerRequestFilter> filters) throws IOException {
        for (int i = 0; i < filters.size(); i++) {
            filters.get(i).filter(session.requestContext());
            Response aborted = session.abortResponse();
            if (aborted != null) {
                return Reply.of(aborted);
            }
        }
        return null;
    }

    private void invoke(Route route) throws Throwable {
        Checks.OfResult check = route.endpoint.checks().result();
        session.reached(Session.Stage.METHOD_STARTED);
        try {
            runSteps(route);
            if (check != null && suspension == null && !(result instanceof CompletionStage<?>)) {
                check.check(resource(), result);
            }
        } finally {
            session.reached(Session.Stage.METHOD_FINISHED);
        }
        if (suspension != null) {
            return;
        }
        if (result instanceof CompletionStage<?> stage) {
            suspend().follow(stage, check);
        } else {
            responder.respondWith(result);
        }
    }

    private void runSteps(Route route) throws Throwable {
        arguments = NO_ARGUMENTS;
        for (Route.Step step : route.steps) {
            step.run(this);
        }
    }

    /** Leaves the reply to whoever holds the returned object. */
    public Suspension suspend() {
        if (suspension == null) {
            suspension = new Suspension(this, responder);
            exchange.onDisconnect(suspension::disconnected);
        }
        return suspension;
    }

    public Session session() {
        return session;
    }

    public Exchange exchange() {
        return exchange;
    }

    /** How the path has matched so far, or null before matching. */
    public @Nullable PathMatch path() {
        return matching == null ? null : matching.path;
    }

    /** The resource method that will run, or null if there is none or none yet. */
    public @Nullable Endpoint endpoint() {
        return route == null ? null : route.endpoint;
    }

    /** The resource instances matched so far, the last first. */
    public List<Object> matchedResources() {
        return resource == null
                ? List.of()
                : Stream.concat(Stream.of(resource), parents.stream()).toList();
    }

    Object resource() {
        return requireNonNull(resource, "the host gave no resource instance");
    }

    @Nullable
    Route route() {
        return route;
    }

    MediaType negotiatedType() {
        return matching == null ? MediaType.WILDCARD_TYPE : matching.type;
    }

    /** Those of the route, or the global ones while there is none. */
    public Filters filters() {
        return route == null ? engine.globalFilters : route.endpoint.filters();
    }
}
