package dev.fairing.dropwizard.jersey;

import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Filters;
import dev.fairing.core.engine.Host;
import dev.fairing.core.engine.Session;
import jakarta.ws.rs.container.ContainerRequestFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.glassfish.jersey.server.ApplicationHandler;
import org.glassfish.jersey.server.BackgroundSchedulerLiteral;

/** A started Jersey application as the engine's host. It serves {@link HostedExchange}s. */
public final class JerseyHost implements Host {
    final JerseyRuntime runtime;
    final Node root;
    /** The pre-matching filters, and the response filters of a request without a route. */
    final LinkedFilters unrouted;

    private final FixedPaths fixedPaths;
    private final boolean filtersUseServletObjects;

    /** Whether a request that led nowhere as it was sent, such as one that a filter rewrites, has asked for them. */
    private volatile boolean strayUsesServletObjects;

    /**
     * Throws {@link RuntimeException} or {@link LinkageError} on a Jersey whose internals are not as expected.
     *
     * @param traced whether Jersey's dispatcher must call each method, since a tracing agent learns the route there
     */
    public static JerseyHost link(ApplicationHandler handler, Pins pins, boolean traced, CachedRoutes cache) {
        return new JerseyHost(new JerseyRuntime(handler, traced, cache), pins);
    }

    private JerseyHost(JerseyRuntime runtime, Pins pins) {
        this.runtime = runtime;
        this.root = Node.link(runtime.rootRouter, runtime, pins, "");
        runtime.rootsAreLinked = true;
        this.unrouted = new LinkedFilters(
                List.of(runtime.providers.getPreMatchFilters()), List.of(runtime.providers.getGlobalResponseFilters()));
        this.fixedPaths = new FixedPaths(root, destinations());
        this.filtersUseServletObjects = Destination.anyHoldsServletObject(unrouted.all());
        Chunks.requireLinked();
        HostedRequest.requireLinked();
    }

    /** Every reason for leaving all routes to Jersey. */
    public List<Obstacle> obstacles() {
        return runtime.obstacles();
    }

    /** Whether a request is expected to ask for the servlet request or response. */
    public boolean usesServletObjects(Lookup lookup) {
        Destination destination = lookup.destination();
        return filtersUseServletObjects
                || (destination == null ? strayUsesServletObjects : destination.usesServletObjects());
    }

    public void noteUseOfServletObjects(Lookup lookup) {
        Destination destination = lookup.destination();
        if (destination == null) {
            strayUsesServletObjects = true;
        } else {
            destination.noteUseOfServletObjects();
        }
    }

    /** Whether the engine would serve a request on the event loop. */
    public boolean isNonBlocking(Lookup lookup) {
        return unrouted.request.isEmpty() && lookup.choice != null && lookup.choice.method().nonBlocking;
    }

    public List<Destination> destinations() {
        List<Destination> all = new ArrayList<>();
        root.collect(all);
        return all;
    }

    /** Runs the timeouts of suspended requests, as it does on Jersey. */
    public ScheduledExecutorService scheduler() {
        return runtime.injections.getInstance(ScheduledExecutorService.class, BackgroundSchedulerLiteral.INSTANCE);
    }

    /**
     * Finds where a request leads. It may run on an event loop.
     *
     * @param path below the base URI, encoded, starting with a slash
     */
    public Lookup lookUp(String httpMethod, String path, List<String> contentType, List<String> accept) {
        Lookup lookup = new Lookup(fixedPaths.walk(httpMethod, path));
        if (lookup.end instanceof MethodSelector methods) {
            try {
                lookup.choice = methods.select(httpMethod, contentType, accept);
            } catch (RuntimeException refusal) {
                // It is thrown again when the request is matched, where its mapper can run.
                lookup.choice = null;
            }
        }
        return lookup;
    }

    @Override
    public List<ContainerRequestFilter> preMatchingFilters() {
        return unrouted.forEngine.request();
    }

    @Override
    public Filters globalFilters() {
        return unrouted.forEngine;
    }

    @Override
    public Session open(Call call) {
        return new JerseySession(this, call);
    }
}
