package dev.fairing.dropwizard.jersey;

import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.cache.routes.Write;
import jakarta.servlet.http.HttpServletRequest;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.server.Request;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.glassfish.jersey.server.monitoring.ApplicationEvent;
import org.glassfish.jersey.server.monitoring.ApplicationEventListener;
import org.glassfish.jersey.server.monitoring.RequestEvent;
import org.glassfish.jersey.server.monitoring.RequestEventListener;
import org.jspecify.annotations.Nullable;

/**
 * Tells the reply cache of the writes to its classes. It listens to Jersey's events, so it also hears of a write that
 * Jersey serves itself. A write lasts until Jetty has completed its request, since a servlet filter may commit it.
 */
public final class WriteWatch implements ApplicationEventListener {
    private static final ThreadLocal<@Nullable HttpServletRequest> SERVED = new ThreadLocal<>();

    private final CachedRoutes cache;

    public WriteWatch(CachedRoutes cache) {
        this.cache = cache;
    }

    /** Notes the servlet request that this thread is about to give to Jersey or the engine, or with null that it has. */
    public void serving(@Nullable HttpServletRequest request) {
        if (!cache.isEmpty()) {
            SERVED.set(request);
        }
    }

    @Override
    public void onEvent(ApplicationEvent event) {}

    @Override
    public @Nullable RequestEventListener onRequest(RequestEvent start) {
        return cache.isEmpty() ? null : new OfRequest(SERVED.get());
    }

    private final class OfRequest implements RequestEventListener {
        /** Null on the direct lane's short cut. */
        private final @Nullable HttpServletRequest servletRequest;

        private volatile @Nullable Write write;

        OfRequest(@Nullable HttpServletRequest servletRequest) {
            this.servletRequest = servletRequest;
        }

        @Override
        public void onEvent(RequestEvent event) {
            Write running = write;
            if (running == null) {
                if (begins(event)) {
                    begin(event);
                }
            } else if (event.getType() == RequestEvent.Type.RESP_FILTERS_START) {
                running.answered(event.getContainerResponse().getStatus());
            } else if (event.getType() == RequestEvent.Type.FINISHED) {
                // A suspended request can finish after Jetty has given up on it.
                running.dropUnlessRefused();
            }
        }

        /** A {@code @ManagedAsync} method starts on another thread, perhaps when Jetty's request is gone. */
        private static boolean begins(RequestEvent event) {
            if (event.getType() == RequestEvent.Type.REQUEST_FILTERED) {
                ResourceMethod method = event.getUriInfo().getMatchedResourceMethod();
                return method != null && method.isManagedAsyncDeclared();
            }
            return event.getType() == RequestEvent.Type.RESOURCE_METHOD_START;
        }

        private void begin(RequestEvent event) {
            ContainerRequest request = event.getContainerRequest();
            Write begun = cache.beginWrite(request.getMethod(), event.getUriInfo()::getMatchedResources);
            if (begun == null) {
                return;
            }
            write = begun;
            if (servletRequest != null) {
                Request.addCompletionListener(
                        ServletContextRequest.getServletContextRequest(servletRequest), failure -> begun.end());
            }
            if (request instanceof HostedRequest hosted) {
                hosted.endsWrite = servletRequest == null;
                hosted.write = begun;
            } else if (servletRequest == null) {
                // The application has given the request to Jersey in a way of its own. Its events still drop the
                // replies.
                begun.end();
            }
        }
    }
}
