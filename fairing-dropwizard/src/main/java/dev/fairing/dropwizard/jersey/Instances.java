package dev.fairing.dropwizard.jersey;

import org.glassfish.jersey.server.internal.routing.RoutingContext;
import org.glassfish.jersey.server.model.MethodHandler;
import org.jspecify.annotations.Nullable;

/** Gives a method or locator its resource. Once HK2 has shown that there is only one instance, it is not asked again. */
final class Instances {
    private final MethodHandler handler;
    private final JerseyRuntime runtime;
    private volatile @Nullable Object only;
    private volatile boolean examined;

    Instances(MethodHandler handler, JerseyRuntime runtime) {
        this.handler = handler;
        this.runtime = runtime;
    }

    /** In a sub-resource, the instance is the one that its locator has returned. */
    Object enter(RoutingContext routing) {
        Object located = routing.peekMatchedResource();
        if (located != null && located.getClass() == handler.getHandlerClass()) {
            return located;
        }
        Object instance = only;
        if (instance == null) {
            instance = handler.getInstance(runtime.injections);
            if (!examined) {
                only = runtime.scopes.isOnlyInstance(handler.getHandlerClass(), instance) ? instance : null;
                examined = true;
            }
        }
        routing.pushMatchedResource(instance);
        return instance;
    }
}
