package dev.fairing.dropwizard.jersey;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.GenericType;
import java.lang.reflect.Type;
import java.util.function.Supplier;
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

    /** Checks that HK2 finds what is put in under this key. */
    private ForeignDescriptor keyOf(Type contract) {
        ForeignDescriptor key =
                ForeignDescriptor.wrap(locator.getServiceHandle(contract).getActiveDescriptor());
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
        return handle != null
                && handle.getActiveDescriptor().isCacheSet()
                && handle.getActiveDescriptor().getCache() == instance;
    }

    /** A request on the direct lane has servlet objects only once they are asked for. */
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
