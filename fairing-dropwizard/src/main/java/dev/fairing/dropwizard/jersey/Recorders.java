package dev.fairing.dropwizard.jersey;

import java.lang.invoke.MethodHandle;
import java.util.List;
import org.glassfish.jersey.server.ExtendedUriInfo;
import org.glassfish.jersey.server.internal.process.RequestProcessingContext;

/** The routers of Jersey that only note a match in the request's {@link ExtendedUriInfo}. They are run as they are. */
final class Recorders {
    private static final MethodHandle APPLY =
            Internals.method(Internals.ROUTING + "Router", "apply", RequestProcessingContext.class);

    private final Object[] routers;

    /** Takes all but the last of a chain of routers. */
    Recorders(List<Object> chain) {
        routers = chain.subList(0, chain.size() - 1).toArray();
        for (Object router : routers) {
            if (!router.getClass().getName().startsWith(Internals.ROUTING + "PushMatched")) {
                throw new IllegalStateException(router.getClass().getName() + " is not a known router");
            }
        }
    }

    void record(RequestProcessingContext context) {
        for (Object router : routers) {
            Internals.call(APPLY, router, context);
        }
    }
}
