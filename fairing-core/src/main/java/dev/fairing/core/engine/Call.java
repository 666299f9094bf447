package dev.fairing.core.engine;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.Exchange;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One request on its way in: from matching, through filters and the route's steps, to the result of the resource
 * method. The {@link Responder} takes it from there.
 */
public final class Call {
    static final Object[] NO_ARGUMENTS = {};

    final Session session;
    final Responder responder;
    private final Engine engine;
    private final Exchange exchange;
    private @Nullable Route route;
    private @Nullable Object resource;
    private @Nullable Object[] arguments = NO_ARGUMENTS;
    private @Nullable Object result;
    private @Nullable Suspension suspension;
    private volatile @Nullable ReplyKeeper keeper;

    Call(Engine engine, Exchange exchange) {
        this.engine = engine;
        this.exchange = exchange;
        this.responder = new Responder(this);
        this.session = engine.host.open(this);
    }

    /** Runs on the transport's thread, and chooses the thread for the rest. */
    void start() {
        Route found = engine.preMatchingFilters.isEmpty() ? session.peek() : null;
        Runnable task = () -> session.runInScope(this::serve);
        if (found != null && found.nonBlocking) {
            exchange.dispatchNonBlocking(task);
        } else {
            exchange.dispatch(task);
        }
    }

    private void serve() {
        try {
            session.reached(Session.Stage.START);
            Response aborted = filter(engine.preMatchingFilters);
            if (aborted == null) {
                aborted = matchAndFilter();
            }
            if (aborted != null) {
                responder.respond(session.replyWith(aborted));
            } else {
                invoke(requireNonNull(route));
            }
        } catch (Throwable failure) {
            fail(failure);
        }
    }

    private void fail(Throwable failure) {
        if (suspension != null) {
            suspension.fail(failure);
        } else {
            responder.fail(failure);
        }
    }

    private @Nullable Response matchAndFilter() throws Throwable {
        session.reached(Session.Stage.MATCHING);
        route = session.match();
        session.reached(Session.Stage.MATCHED);
        try {
            return filter(filters().request());
        } finally {
            session.reached(Session.Stage.REQUEST_FILTERED);
        }
    }

    /** Returns the response with which a filter has aborted the request. */
    private @Nullable Response filter(List<ContainerRequestFilter> filters) throws IOException {
        for (int i = 0; i < filters.size(); i++) {
            filters.get(i).filter(session.requestContext());
            Response aborted = session.abortResponse();
            if (aborted != null) {
                return aborted;
            }
        }
        return null;
    }

    /** Shows a reply to the response filters. */
    public void filterResponse(ContainerResponseContext context) throws IOException {
        List<ContainerResponseFilter> filters = filters().response();
        session.reached(Session.Stage.RESPONSE_FILTERS_STARTED);
        try {
            for (int i = 0; i < filters.size(); i++) {
                filters.get(i).filter(session.requestContext(), context);
            }
        } finally {
            session.reached(Session.Stage.RESPONSE_FILTERED);
        }
    }

    private void invoke(Route route) throws Throwable {
        session.reached(Session.Stage.METHOD_STARTED);
        try {
            route.run(this);
        } finally {
            session.reached(Session.Stage.METHOD_FINISHED);
        }
        respond();
    }

    private void respond() {
        if (suspension != null) {
            return;
        }
        if (result instanceof CompletionStage<?> stage) {
            suspend().follow(stage);
        } else {
            responder.respondWith(result);
        }
    }

    /** Lets the reply cache take part. It is called before the method runs. */
    public void keepWith(ReplyKeeper cache) {
        keeper = cache;
        // A suspended request ends on another thread if its client leaves.
        if (suspension != null && suspension.isDone()) {
            cache.ended();
        }
    }

    @Nullable
    ReplyKeeper keeper() {
        return keeper;
    }

    /** Answers with the method's own result, if a stored reply turned out not to do. Returns whether it has. */
    boolean runMethodAfterAll() {
        ReplyKeeper cache = keeper;
        if (cache == null || !cache.needsMethod() || suspension != null) {
            return false;
        }
        keeper = null;
        try {
            requireNonNull(route).run(this);
            respond();
        } catch (Throwable failure) {
            fail(failure);
        }
        return true;
    }

    /** Leaves the reply to whoever holds the returned object. */
    public Suspension suspend() {
        if (suspension == null) {
            suspension = session.suspend();
            exchange.hold();
            exchange.onDisconnect(suspension::disconnected);
        }
        return suspension;
    }

    public boolean isSuspended() {
        return suspension != null;
    }

    public Session session() {
        return session;
    }

    public Exchange exchange() {
        return exchange;
    }

    public Object resource() {
        return requireNonNull(resource, "the host gave no resource instance");
    }

    public void resource(Object instance) {
        resource = instance;
    }

    public @Nullable Object[] arguments() {
        return arguments;
    }

    public void arguments(@Nullable Object[] values) {
        arguments = values;
    }

    /** What the resource method or the latest locator has returned. */
    public @Nullable Object result() {
        return result;
    }

    public void result(@Nullable Object value) {
        result = value;
    }

    /** Those of the route, or the global ones while there is none. */
    public Filters filters() {
        return route == null ? engine.globalFilters : route.filters;
    }

    boolean isNonBlocking() {
        return route != null && route.nonBlocking;
    }
}
