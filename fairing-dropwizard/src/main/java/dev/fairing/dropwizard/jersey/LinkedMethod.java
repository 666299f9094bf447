package dev.fairing.dropwizard.jersey;

import dev.fairing.NonBlocking;
import dev.fairing.cache.routes.CachedRoute;
import dev.fairing.core.engine.Route;
import jakarta.ws.rs.core.Response;
import java.lang.annotation.Annotation;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.glassfish.jersey.server.ContainerResponse;
import org.glassfish.jersey.server.internal.process.RequestProcessingContext;
import org.glassfish.jersey.server.model.Invocable;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.glassfish.jersey.server.model.ResourceMethodInvoker;
import org.jspecify.annotations.Nullable;

/** One of Jersey's resource methods as a route of the engine. */
final class LinkedMethod {
    final Destination destination;
    final LinkedFilters filters;
    final Route route;
    final boolean nonBlocking;
    final boolean managed;
    final EntityWriting writing;
    private final ResourceMethodInvoker invoker;
    private final Recorders recorders;
    private final Instances instances;
    private final Annotation[] annotations;
    /** What a writer is told of the entity, or null where only the entity itself can tell. */
    private final @Nullable Type entityType;

    LinkedMethod(ResourceMethod model, List<Object> chain, JerseyRuntime runtime, Pins pins, String template) {
        Invocable invocable = model.getInvocable();
        recorders = new Recorders(chain);
        instances = new Instances(invocable.getHandler(), runtime);
        invoker = Internals.field(
                Internals.field(chain.get(chain.size() - 1), "next"), "endpoint", ResourceMethodInvoker.class);
        filters = new LinkedFilters(
                List.of(runtime.providers.getGlobalRequestFilters(), invoker.getRequestFilters()),
                List.of(runtime.providers.getGlobalResponseFilters(), invoker.getResponseFilters()));
        writing = new EntityWriting(runtime.workers, invoker.getWriterInterceptors());
        annotations = invocable.getHandlingMethod().getDeclaredAnnotations();
        entityType = entityTypeOf(invocable.getResponseType());
        List<Object> providers = new ArrayList<>(filters.all());
        invoker.getReaderInterceptors().forEach(providers::add);
        invoker.getWriterInterceptors().forEach(providers::add);
        destination = new Destination(model, template, providers, pins, runtime);
        CachedRoute cached = destination.cached();
        if (cached != null) {
            writing.activeInterceptors().forEach(cached::refuseInterceptor);
        }
        managed = model.isManagedAsyncDeclared();
        nonBlocking = cached == null && Destination.isAnnotated(invocable, NonBlocking.class);
        route = new Route(
                filters.forEngine,
                Invocation.stepsOf(model, invoker, destination.isOnJersey(), cached, runtime),
                nonBlocking);
    }

    private static @Nullable Type entityTypeOf(Type returned) {
        if (returned instanceof ParameterizedType generic
                && CompletionStage.class.isAssignableFrom((Class<?>) generic.getRawType())) {
            return isResponse(generic.getActualTypeArguments()[0]) ? null : generic.getActualTypeArguments()[0];
        }
        return isResponse(returned) || returned == void.class || returned == Void.class ? null : returned;
    }

    private static boolean isResponse(Type type) {
        return type instanceof Class<?> plain && Response.class.isAssignableFrom(plain);
    }

    /** Notes the match where the request's UriInfo and ResourceInfo read it, and returns the resource. */
    Object enter(RequestProcessingContext context) {
        recorders.record(context);
        Object resource = instances.enter(context.routingContext());
        context.routingContext().setEndpoint(invoker);
        return resource;
    }

    /** Gives the method's reply what its declaration says of the entity. */
    void describe(ContainerResponse response) {
        Annotation[] own = response.getEntityAnnotations();
        response.setEntityAnnotations(
                own.length == 0
                        ? annotations
                        : Stream.concat(Arrays.stream(annotations), Arrays.stream(own))
                                .toArray(Annotation[]::new));
        if (entityType != null && response.hasEntity() && !(response.getEntityType() instanceof ParameterizedType)) {
            response.setEntityType(entityType);
        }
    }
}
