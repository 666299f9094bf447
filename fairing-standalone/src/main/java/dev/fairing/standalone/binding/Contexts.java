package dev.fairing.standalone.binding;

import dev.fairing.core.engine.Call;
import dev.fairing.standalone.events.Events;
import dev.fairing.standalone.linking.Endpoint;
import dev.fairing.standalone.linking.ValueSource;
import dev.fairing.standalone.message.EntityProviders;
import dev.fairing.standalone.model.Problems;
import dev.fairing.standalone.request.RequestState;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import jakarta.ws.rs.ext.Providers;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects that {@code @Context} can ask for. */
public final class Contexts {
    final Events events;
    private final Map<Class<?>, Object> shared = new LinkedHashMap<>();
    private final Map<Class<?>, Function<RequestState, Object>> perRequest = new LinkedHashMap<>();

    public Contexts(Application application, Configuration configuration, EntityProviders providers) {
        events = new Events(providers);
        shared.put(Application.class, application);
        shared.put(Configuration.class, configuration);
        shared.put(Providers.class, providers);
        shared.put(Sse.class, events);
        perRequest.put(UriInfo.class, RequestState::uri);
        perRequest.put(HttpHeaders.class, RequestState::headers);
        perRequest.put(Request.class, request -> request.requestContext().getRequest());
        perRequest.put(ContainerRequestContext.class, RequestState::requestContext);
        perRequest.put(ResourceInfo.class, request -> new Matched(request.call()));
        // A resource is made before the filters run, and must still see the user whom they authenticate.
        perRequest.put(
                SecurityContext.class,
                request -> proxy(
                        SecurityContext.class, () -> request.requestContext().getSecurityContext()));
    }

    public void addPerRequest(Class<?> type, Function<RequestState, Object> source) {
        perRequest.put(type, source);
    }

    /** The object of each request. */
    @Nullable
    ValueSource perRequest(Slot slot, Problems problems) {
        Function<RequestState, Object> source = perRequest.get(slot.raw());
        if (source != null) {
            return call -> source.apply(RequestState.of(call));
        }
        Object constant = forSingleton(slot, problems);
        return constant == null ? null : call -> constant;
    }

    /** One object for all requests: where need be, a proxy for that of the request on the calling thread. */
    @Nullable
    Object forSingleton(Slot slot, Problems problems) {
        Function<RequestState, Object> source = perRequest.get(slot.raw());
        if (source != null) {
            return proxy(slot.raw(), () -> source.apply(RequestState.current()));
        }
        Object constant = shared.get(slot.raw());
        if (slot.raw() == SseEventSink.class) {
            problems.add(
                    slot.where(),
                    "an SseEventSink is the reply of one resource method",
                    "Make it a parameter of that method");
        } else if (constant == null) {
            String known = Stream.concat(perRequest.keySet().stream(), shared.keySet().stream())
                    .map(Class::getSimpleName)
                    .sorted()
                    .collect(Collectors.joining(", "));
            problems.add(
                    slot.where(),
                    "@Context cannot supply " + slot.raw().getName(),
                    Problems.isOfServlets(slot.raw().getName())
                            ? Problems.SERVLET_REMEDY
                            : "Ask for one of " + known + ", or pass it to the constructor and register an instance");
        }
        return constant;
    }

    private static Object proxy(Class<?> type, Supplier<Object> target) {
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
            try {
                return method.getDeclaringClass() == Object.class
                        ? method.invoke(target, arguments)
                        : method.invoke(target.get(), arguments);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }

    private record Matched(Call call) implements ResourceInfo {
        @Override
        public @Nullable Method getResourceMethod() {
            Endpoint endpoint = RequestState.of(call).endpoint();
            return endpoint == null ? null : endpoint.method().handling();
        }

        @Override
        public @Nullable Class<?> getResourceClass() {
            Endpoint endpoint = RequestState.of(call).endpoint();
            return endpoint == null ? null : endpoint.method().resourceClass();
        }
    }
}
