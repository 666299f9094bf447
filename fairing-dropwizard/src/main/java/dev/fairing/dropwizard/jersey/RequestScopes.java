package dev.fairing.dropwizard.jersey;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.GenericType;
import java.lang.reflect.Type;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.glassfish.hk2.api.ActiveDescriptor;
import org.glassfish.hk2.api.ServiceHandle;
import org.glassfish.hk2.api.ServiceLocator;
import org.glassfish.jersey.inject.hk2.Hk2RequestScope;
import org.glassfish.jersey.internal.inject.ForeignDescriptor;
import org.glassfish.jersey.internal.inject.InjectionManager;
import org.glassfish.jersey.internal.util.collection.Ref;
import org.glassfish.jersey.process.internal.RequestContext;
import org.glassfish.jersey.process.internal.RequestScope;
import org.glassfish.jersey.server.internal.process.RequestProcessingContext;
import org.glassfish.jersey.server.internal.process.RequestProcessingContextReference;
import org.jvnet.hk2.internal.SystemDescriptor;

/**
 * Opens the scope from which {@code @Context} proxies and request-scoped bindings take their objects. The three
 * references that Jersey looks up and sets for each request are put straight into it, which costs a tenth as much.
 */
final class RequestScopes {
    private static final Type REQUEST = new GenericType<Ref<HttpServletRequest>>() {}.getType();
    private static final Type RESPONSE = new GenericType<Ref<HttpServletResponse>>() {}.getType();

    final RequestScope scope;
    private final ServiceLocator locator;
    private final ForeignDescriptor contextKey;
    private final ForeignDescriptor requestKey;
    private final ForeignDescriptor responseKey;

    RequestScopes(RequestScope scope, InjectionManager injections) {
        this.scope = scope;
        this.locator = injections.getInstance(ServiceLocator.class);
        this.contextKey = keyOf(RequestProcessingContextReference.class);
        this.requestKey = keyOf(REQUEST);
        this.responseKey = keyOf(RESPONSE);
    }

    /** Checks that descriptors are as expected, and that HK2 finds what is put in under this key. */
    private ForeignDescriptor keyOf(Type contract) {
        ActiveDescriptor<?> descriptor = locator.getServiceHandle(contract).getActiveDescriptor();
        Internals.optionalField(descriptor, "activeDescriptor", ActiveDescriptor.class);
        ForeignDescriptor key = ForeignDescriptor.wrap(descriptor);
        Hk2RequestScope.Instance trial = (Hk2RequestScope.Instance) scope.createContext();
        Object marker = new Object();
        trial.put(key, marker);
        scope.runInScope(trial, () -> {
            if (locator.<Object>getService(contract) != marker) {
                throw new IllegalStateException(contract + " is not kept in the request scope");
            }
        });
        return key;
    }

    RequestContext open(RequestProcessingContext context, HostedExchange exchange) {
        Hk2RequestScope.Instance opened = (Hk2RequestScope.Instance) scope.createContext();
        RequestProcessingContextReference reference = new RequestProcessingContextReference();
        reference.set(context);
        opened.put(contextKey, reference);
        opened.put(requestKey, new OnDemand<>(exchange::servletRequest));
        opened.put(responseKey, new OnDemand<>(exchange::servletResponse));
        return opened;
    }

    /** Whether every request gets this instance of a class. HK2 caches only constants and singletons in a descriptor. */
    boolean isOnlyInstance(Class<?> type, Object instance) {
        ServiceHandle<?> handle = locator.getServiceHandle(type);
        if (handle == null) {
            return false;
        }
        ActiveDescriptor<?> descriptor = handle.getActiveDescriptor();
        // The descriptor of a bound instance is inside HK2's own.
        ActiveDescriptor<?> bound = descriptor instanceof SystemDescriptor<?>
                ? Internals.optionalField(descriptor, "activeDescriptor", ActiveDescriptor.class)
                : null;
        return Stream.of(descriptor, bound)
                .anyMatch(each -> each != null && each.isCacheSet() && each.getCache() == instance);
    }

    /** The reference through which HK2 finds a servlet object, which is not asked for until then. */
    private static final class OnDemand<T> implements Ref<T> {
        private Supplier<T> source;

        OnDemand(Supplier<T> source) {
            this.source = source;
        }

        @Override
        public T get() {
            return source.get();
        }

        @Override
        public void set(T value) {
            source = () -> value;
        }
    }
}
