package dev.fairing.dropwizard.jersey;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.SecurityContext;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.glassfish.jersey.internal.inject.InjectionManager;
import org.glassfish.jersey.internal.util.collection.Ref;
import org.glassfish.jersey.server.internal.process.RequestProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * The references through which HK2 finds a request's servlet objects. A request on the direct lane has none until they
 * are used, and then moves to Jetty's chain to get them.
 */
final class ServletReferences {
    private static final String AUTH = "io.dropwizard.auth.";

    private ServletReferences() {}

    static Ref<HttpServletResponse> toResponse(HostedExchange exchange) {
        return new OnDemand<>(exchange::servletResponse);
    }

    /** Dropwizard's AuthFilter looks at the request after each login, only to tell Jetty. It is shown a stand-in. */
    static Ref<HttpServletRequest> toRequest(HostedExchange exchange, RequestProcessingContext context) {
        List<StandIn> shown = new ArrayList<>(0);
        return new OnDemand<>(() -> {
            if (exchange.hasServletObjects()) {
                return exchange.servletRequest();
            }
            StandIn standIn = new StandIn(exchange, context, shown);
            shown.add(standIn);
            return (HttpServletRequest) Proxy.newProxyInstance(
                    HttpServletRequest.class.getClassLoader(), new Class<?>[] {HttpServletRequest.class}, standIn);
        });
    }

    private static final class StandIn implements InvocationHandler {
        private final HostedExchange exchange;
        private final InjectionManager injections;
        private final SecurityContext securityWhenShown;
        private final List<StandIn> unused;

        StandIn(HostedExchange exchange, RequestProcessingContext context, List<StandIn> unused) {
            this.exchange = exchange;
            this.injections = context.injectionManager();
            this.securityWhenShown = context.request().getSecurityContext();
            this.unused = unused;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, @Nullable Object[] arguments) throws Throwable {
            try {
                HttpServletRequest real = exchange.servletRequest();
                unused.remove(this);
                while (!unused.isEmpty()) {
                    unused.remove(0).repeatLogin();
                }
                return method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
                throw requireNonNull(e.getCause());
            }
        }

        /** If this was shown to an AuthFilter, tells Jetty now what that filter could not. */
        private void repeatLogin() throws ReflectiveOperationException {
            Class<?> type = securityWhenShown.getClass();
            if (type.getName().startsWith(AUTH)) {
                Method tell = Class.forName(AUTH + "JettyAuthenticationUtil", true, type.getClassLoader())
                        .getDeclaredMethod(
                                "setJettyAuthenticationIfPossible", SecurityContext.class, InjectionManager.class);
                tell.setAccessible(true);
                tell.invoke(null, securityWhenShown, injections);
            }
        }
    }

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
