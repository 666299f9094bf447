package dev.fairing.dropwizard.jersey;

import dev.fairing.cache.routes.CachedRoute;
import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Route;
import jakarta.validation.ValidationException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.SubjectSecurityContext;
import org.glassfish.jersey.server.internal.inject.ConfiguredValidator;
import org.glassfish.jersey.server.internal.process.MappableException;
import org.glassfish.jersey.server.model.Invocable;
import org.glassfish.jersey.server.model.Parameter;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.glassfish.jersey.server.model.ResourceMethodInvoker;
import org.glassfish.jersey.server.model.internal.ResourceMethodInvocationHandlerFactory;
import org.glassfish.jersey.server.monitoring.RequestEvent;
import org.glassfish.jersey.server.spi.internal.ParamValueFactoryWithSource;
import org.glassfish.jersey.server.spi.internal.ParameterValueHelper;
import org.glassfish.jersey.server.spi.internal.ResourceMethodDispatcher;
import org.jspecify.annotations.Nullable;

/** Binds a method's arguments with Jersey's value providers, validates what has constraints, and calls the method. */
final class Invocation implements Route.Step {
    private static final Set<String> PLAIN_DISPATCHERS = Set.of(
            "VoidOutInvoker", "ResponseOutInvoker", "ObjectOutInvoker", "TypeOutInvoker", "VoidToVoidDispatcher");

    private final ResourceMethodDispatcher dispatcher;
    private final List<ParamValueFactoryWithSource<?>> values = new ArrayList<>();
    private final MethodValidation validation;
    private final Route.Step method;
    private final @Nullable CachedRoute cached;

    /** Null unless an agent traces. OpenTelemetry's learns the route when one of Jersey's dispatchers runs, and this one calls nothing. */
    private final @Nullable ResourceMethodDispatcher forAgent;

    /** @param pinned whether Jersey should call the method even for a request that the engine has begun */
    static List<Route.Step> stepsOf(
            ResourceMethod model,
            ResourceMethodInvoker invoker,
            boolean pinned,
            @Nullable CachedRoute cached,
            JerseyRuntime runtime) {
        ResourceMethodDispatcher dispatcher = Internals.field(invoker, "dispatcher", ResourceMethodDispatcher.class);
        if (model.isManagedAsyncDeclared()) {
            return List.of(call -> dispatchManaged(dispatcher, call, model.isSuspendDeclared()));
        }
        boolean plain = !model.getInvocable().isInflector() && isPlain(dispatcher);
        if (cached != null && !plain) {
            cached.refuse("the application calls it in a way of its own, which may check who calls", "Do not cache it");
        }
        Route.Step invocation = plain && !pinned && (!runtime.traced || cached != null)
                ? new Invocation(dispatcher, model.getInvocable(), invoker, cached, runtime)
                : call -> dispatch(dispatcher, call);
        return model.isSuspendDeclared() || model.isSse() ? List.of(Call::suspend, invocation) : List.of(invocation);
    }

    /** An application can replace the way in which methods are called, to intercept them. */
    private static boolean isPlain(ResourceMethodDispatcher dispatcher) {
        return PLAIN_DISPATCHERS.stream().anyMatch(name -> Internals.is(dispatcher, name))
                && Internals.field(dispatcher, "methodHandler")
                        .getClass()
                        .getName()
                        .startsWith(ResourceMethodInvocationHandlerFactory.class.getName());
    }

    private Invocation(
            ResourceMethodDispatcher dispatcher,
            Invocable invocable,
            ResourceMethodInvoker invoker,
            @Nullable CachedRoute cached,
            JerseyRuntime runtime) {
        this.dispatcher = dispatcher;
        this.cached = cached;
        this.forAgent = runtime.traced ? idleDispatcher(invocable) : null;
        if (!invocable.getParameters().isEmpty()) {
            Internals.elements(dispatcher, "valueProviders", Object.class)
                    .forEach(value -> values.add((ParamValueFactoryWithSource<?>) value));
        }
        for (int i = 0; i < values.size(); i++) {
            Parameter parameter = invocable.getParameters().get(i);
            OptionalConverters.link(parameter, values.get(i), runtime.injections);
            values.set(
                    i, EntityReading.link(parameter, values.get(i), invoker.getReaderInterceptors(), runtime.workers));
        }
        this.validation =
                new MethodValidation(Internals.field(dispatcher, "validator", ConfiguredValidator.class), invocable);
        this.method = Route.invoking(Internals.field(dispatcher, "method", Method.class));
    }

    private static ResourceMethodDispatcher idleDispatcher(Invocable invocable) {
        InvocationHandler nothing = (resource, method, arguments) -> null;
        return Internals.construct(
                "org.glassfish.jersey.server.model.internal.VoidVoidDispatcherProvider$VoidToVoidDispatcher",
                ResourceMethodDispatcher.class,
                invocable,
                nothing,
                null);
    }

    private static void dispatchManaged(ResourceMethodDispatcher dispatcher, Call call, boolean resumesItself) {
        JerseySession session = (JerseySession) call.session();
        ((JerseySuspension) call.suspend()).invokeManaged(() -> {
            session.context().triggerEvent(RequestEvent.Type.RESOURCE_METHOD_START);
            try {
                Response response = dispatcher.dispatch(call.resource(), session.requestContext());
                return resumesItself ? null : response;
            } finally {
                session.context().triggerEvent(RequestEvent.Type.RESOURCE_METHOD_FINISHED);
            }
        });
    }

    private static void dispatch(ResourceMethodDispatcher dispatcher, Call call) {
        call.result(dispatcher.dispatch(
                call.resource(), (ContainerRequest) call.session().requestContext()));
        liftStage(call);
    }

    @Override
    public void run(Call call) {
        ContainerRequest request = (ContainerRequest) call.session().requestContext();
        if (request.getSecurityContext() instanceof SubjectSecurityContext) {
            dispatch(dispatcher, call);
            return;
        }
        if (forAgent != null) {
            forAgent.dispatch(call.resource(), request);
        }
        if (!values.isEmpty()) {
            call.arguments(ParameterValueHelper.getParameterValues(values, request));
        }
        try {
            validation.checkArguments(call.resource(), call.arguments());
            if (cached != null && cached.answers(call, ((HostedExchange) call.exchange()).facts())) {
                return;
            }
            invoke(call);
            validation.checkResult(call.resource(), call.result());
        } catch (ValidationException e) {
            throw new MappableException(e);
        }
        liftStage(call);
    }

    private void invoke(Call call) {
        Throwable failure;
        try {
            method.run(call);
            failure = call.result() instanceof CompletionStage<?> stage ? settle(stage, call) : null;
        } catch (Throwable thrown) {
            failure = thrown;
        }
        if (failure != null) {
            throw failure instanceof WebApplicationException web ? web : new MappableException(failure);
        }
    }

    /** To Jersey, a stage that is already complete is the method's own result or failure. Returns the failure. */
    private static @Nullable Throwable settle(CompletionStage<?> stage, Call call) throws InterruptedException {
        try {
            Future<?> future = stage.toCompletableFuture();
            if (future != null && future.isDone()) {
                call.result(
                        future.isCancelled()
                                ? Response.status(Response.Status.SERVICE_UNAVAILABLE)
                                        .build()
                                : future.get());
            }
            return null;
        } catch (UnsupportedOperationException cannotTell) {
            return null;
        } catch (ExecutionException e) {
            return e.getCause();
        }
    }

    /** A stage inside a Response is followed too, and the rest of that Response dropped. */
    private static void liftStage(Call call) {
        if (call.result() instanceof Response response
                && response.hasEntity()
                && response.getEntity() instanceof CompletionStage<?> stage) {
            call.result(stage);
        }
    }
}
