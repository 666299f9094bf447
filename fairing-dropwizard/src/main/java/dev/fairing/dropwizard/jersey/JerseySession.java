package dev.fairing.dropwizard.jersey;

import static java.util.Objects.requireNonNull;

import dev.fairing.cache.routes.Write;
import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Reply;
import dev.fairing.core.engine.Route;
import dev.fairing.core.engine.Session;
import dev.fairing.core.engine.Suspension;
import dev.fairing.core.exchange.ResponseHead;
import jakarta.servlet.ServletException;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.glassfish.jersey.internal.util.collection.Value;
import org.glassfish.jersey.message.internal.OutboundJaxrsResponse;
import org.glassfish.jersey.process.internal.RequestContext;
import org.glassfish.jersey.process.internal.Stage;
import org.glassfish.jersey.server.AsyncContext;
import org.glassfish.jersey.server.ContainerException;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.ContainerResponse;
import org.glassfish.jersey.server.internal.monitoring.RequestEventBuilder;
import org.glassfish.jersey.server.internal.monitoring.RequestEventImpl;
import org.glassfish.jersey.server.internal.process.MappableException;
import org.glassfish.jersey.server.internal.process.RequestProcessingContext;
import org.glassfish.jersey.server.internal.routing.RoutingContext;
import org.glassfish.jersey.server.internal.routing.UriRoutingContext;
import org.glassfish.jersey.server.monitoring.RequestEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request, in Jersey's own objects: filters, value providers, listeners and {@code @Context} proxies get the
 * classes and the events that they get on Jersey, in the same order.
 */
final class JerseySession implements Session {
    private static final Logger LOG = LoggerFactory.getLogger(JerseySession.class);

    final JerseyRuntime runtime;
    final HostedExchange exchange;
    private final JerseyHost host;
    private final Call call;
    private @Nullable HostedRequest request;
    private @Nullable RequestProcessingContext context;
    private @Nullable RequestContext scope;
    private final RequestEventBuilder events = new RequestEventImpl.Builder();
    private MethodSelector.@Nullable Choice choice;
    private @Nullable LinkedMethod method;
    private @Nullable JerseyReply reply;
    private boolean getStandsIn;

    JerseySession(JerseyHost host, Call call) {
        this.host = host;
        this.runtime = host.runtime;
        this.call = call;
        this.exchange = (HostedExchange) call.exchange();
    }

    @Override
    public @Nullable Route peek() {
        MethodSelector.Choice found = exchange.lookup().choice;
        return found == null ? null : found.method().route;
    }

    @Override
    public void runInScope(Runnable stretch) {
        if (scope != null) {
            runtime.scopes.scope.runInScope(scope, stretch);
            return;
        }
        try {
            scope = begin();
        } catch (RuntimeException | Error failure) {
            LOG.error("A request could not be begun", failure);
            exchange.sendError(ResponseHead.of(500));
            return;
        }
        // Response.created and its like resolve a relative URI against this.
        OutboundJaxrsResponse.Builder.setBaseUri(exchange.baseUri());
        try {
            runtime.scopes.scope.runInScope(scope, stretch);
        } finally {
            OutboundJaxrsResponse.Builder.clearBaseUri();
        }
    }

    private RequestContext begin() {
        HostedRequest begun = new HostedRequest(runtime, exchange);
        request = begun;
        UriRoutingContext routing = (UriRoutingContext) begun.getUriInfo();
        events.setContainerRequest(begun).setExtendedUriInfo(routing);
        context = new RequestProcessingContext(
                runtime.injections,
                begun,
                routing,
                events,
                runtime.listener.onRequest(events.build(RequestEvent.Type.START)));
        context.initAsyncContext((Value<AsyncContext>) () -> (AsyncContext) call.suspend());
        return runtime.scopes.open(context, exchange);
    }

    RequestProcessingContext context() {
        return requireNonNull(context);
    }

    @Override
    public ContainerRequest requestContext() {
        return requireNonNull(request);
    }

    @Override
    public @Nullable Response abortResponse() {
        return requestContext().getAbortResponse();
    }

    @Override
    public Route match() throws Throwable {
        ContainerRequest request = requestContext();
        RoutingContext routing = context().routingContext();
        String httpMethod = request.getMethod();
        Lookup lookup = exchange.lookup();
        if (!host.unrouted.request.isEmpty()
                || !httpMethod.equals(lookup.httpMethod)
                || !request.getRequestUri().equals(exchange.requestUri())) {
            lookup = new Lookup(host.root, httpMethod, "/" + request.getPath(false));
        }
        routing.pushMatchResult(lookup.whole);
        lookup.record(context());
        while (lookup.end instanceof Locator locator) {
            lookup = new Lookup(locator.locate(context()), httpMethod, routing.getFinalMatchingGroup());
            lookup.record(context());
        }
        if (!(lookup.end instanceof MethodSelector methods)) {
            throw new NotFoundException();
        }
        getStandsIn = methods.getStandsIn(httpMethod);
        if (getStandsIn) {
            request.setMethodWithoutException(HttpMethod.GET);
        }
        MethodSelector.Choice chosen = lookup.choice != null
                ? lookup.choice
                : methods.select(httpMethod, lines(HttpHeaders.CONTENT_TYPE), lines(HttpHeaders.ACCEPT));
        choice = chosen;
        call.resource(chosen.method().enter(context()));
        method = chosen.method();
        return method.route;
    }

    private List<String> lines(String header) {
        return Objects.requireNonNullElse(requestContext().getRequestHeader(header), List.of());
    }

    @Override
    public Suspension suspend() {
        exchange.suspend();
        return new JerseySuspension(call, this);
    }

    @Override
    public void answeredLate() {
        Write write = requireNonNull(request).write;
        if (write != null) {
            write.finishedLate();
        }
    }

    /** Jersey takes any failure of input or output in the writing of an entity for a client that has left. */
    void writeFailed() {
        if (call.isSuspended()) {
            ((JerseySuspension) call.suspend()).writeFailed();
        }
    }

    @Override
    public Reply replyWith(Response response) {
        return announce(JerseyReply.of(this, response, null));
    }

    /** Jersey answers null with 204 when it is returned, and with an empty 200 when a request is resumed with it. */
    @Override
    public Reply replyTo(@Nullable Object result) {
        return announce(
                result instanceof Response response
                        ? JerseyReply.of(this, response, method)
                        : JerseyReply.of(
                                this,
                                result == null && !call.isSuspended() ? Response.Status.NO_CONTENT : Response.Status.OK,
                                result,
                                method));
    }

    private JerseyReply announce(JerseyReply next) {
        reply = next;
        events.setContainerResponse(next.context());
        return next;
    }

    @Override
    public @Nullable Reply replyToFailure(Throwable failure) {
        events.setException(failure, RequestEvent.ExceptionCause.ORIGINAL);
        context().triggerEvent(RequestEvent.Type.ON_EXCEPTION);
        reply = null;
        Response response = FailureMapping.map(failure, runtime.mappers, context());
        return response == null ? null : announceMapped(response);
    }

    private JerseyReply announceMapped(Response response) {
        JerseyReply mapped = announce(JerseyReply.of(this, response, null));
        mapped.context().setMappedFromException(true);
        mapped.resolveLocation();
        events.setResponseSuccessfullyMapped(true);
        context().triggerEvent(RequestEvent.Type.EXCEPTION_MAPPING_FINISHED);
        return mapped;
    }

    /** What every reply gets before the response filters see it. */
    void complete(ContainerResponse response) {
        if (choice != null) {
            choice.giveMediaType(response);
        }
        if (getStandsIn) {
            requestContext().setMethodWithoutException(HttpMethod.HEAD);
        }
    }

    EntityWriting writing() {
        return method == null ? runtime.writing : method.writing;
    }

    @Override
    public void giveUp(Throwable failure) {
        LOG.error("No exception mapper could answer a request", failure);
        try {
            if (reply != null) {
                events.setException(failure, RequestEvent.ExceptionCause.MAPPED_RESPONSE);
                context().triggerEvent(RequestEvent.Type.ON_EXCEPTION);
            }
        } catch (RuntimeException | Error second) {
            LOG.error("A listener failed", second);
        }
        // Jersey unwraps a failure that no mapper takes, but not one in the reply of a mapper.
        Throwable thrown =
                reply == null && failure instanceof MappableException ? requireNonNull(failure.getCause()) : failure;
        reply = null;
        exchange.fail(
                new ServletException(thrown instanceof RuntimeException ? thrown : new ContainerException(thrown)));
        if (runtime.errorPages) {
            showLastReply(thrown);
        }
    }

    /** Jersey makes one more reply and filters it, although the client gets the container's error page. */
    private void showLastReply(Throwable failure) {
        try {
            events.setExceptionMapper(runtime.lastMapper);
            context().triggerEvent(RequestEvent.Type.EXCEPTION_MAPPER_FOUND);
            context().routingContext().setMappedThrowable(failure);
            JerseyReply last = announceMapped(runtime.lastMapper.toResponse(failure));
            last.complete();
            call.filterResponse(last.context());
        } catch (IOException | RuntimeException | Error second) {
            LOG.error("A filter or listener failed too", second);
        }
    }

    @Override
    public void reached(Stage stage) {
        RequestProcessingContext context = context();
        LinkedFilters filters = method == null ? host.unrouted : method.filters;
        switch (stage) {
            case MATCHING -> context.triggerEvent(RequestEvent.Type.MATCHING_START);
            case MATCHED -> {
                events.setContainerRequestFilters(filters.request);
                context.triggerEvent(RequestEvent.Type.REQUEST_MATCHED);
            }
            case REQUEST_FILTERED -> context.triggerEvent(RequestEvent.Type.REQUEST_FILTERED);
            case METHOD_STARTED -> announceUnlessManaged(RequestEvent.Type.RESOURCE_METHOD_START);
            case METHOD_FINISHED -> announceUnlessManaged(RequestEvent.Type.RESOURCE_METHOD_FINISHED);
            case RESPONSE_FILTERS_STARTED -> {
                events.setContainerResponseFilters(filters.response);
                context.triggerEvent(RequestEvent.Type.RESP_FILTERS_START);
            }
            case RESPONSE_FILTERED -> context.triggerEvent(RequestEvent.Type.RESP_FILTERS_FINISHED);
            case FINISHED -> finish();
            case START, FAILED -> {}
        }
    }

    /** Listeners must hear of a managed method on the thread that runs it, where they may open its transaction. */
    private void announceUnlessManaged(RequestEvent.Type event) {
        if (!requireNonNull(method).managed) {
            context().triggerEvent(event);
        }
    }

    private void finish() {
        try {
            if (reply != null && reply.wasWritten()) {
                events.setSuccess(reply.context().getStatus() < 400).setResponseWritten(true);
            }
            context().closeableService().close();
            context().triggerEvent(RequestEvent.Type.FINISHED);
        } finally {
            Write write = requireNonNull(request).write;
            if (write != null && request.endsWrite) {
                write.end();
            }
            requireNonNull(scope).release();
        }
    }
}
