package dev.fairing.dropwizard.lanes;

import dev.fairing.core.reflection.Names;
import dev.fairing.dropwizard.gzip.QuickGzip;
import dev.fairing.dropwizard.jersey.Obstacle;
import io.dropwizard.jetty.ContextRoutingHandler;
import io.dropwizard.metrics.jetty12.ee10.InstrumentedEE10Handler;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.SessionHandler;
import org.eclipse.jetty.security.SecurityHandler;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.CrossOriginHandler;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.jspecify.annotations.Nullable;

/**
 * The handlers between Jetty's server and the application's servlets. The direct lane does the work of Dropwizard's own,
 * and runs a {@link CrossOriginHandler} that is inside the application's context. Any other handler closes it.
 */
@SuppressWarnings("removal") // Dropwizard 5 compresses with GzipHandler.
public final class HandlerSurvey {
    /** Marks a handler of Fairing's own, which a direct request does not need. */
    public interface Passable {}

    private static final Set<String> KNOWN = Set.of(
            "org.eclipse.jetty.server.handler.GracefulHandler",
            "io.dropwizard.jetty.ZipExceptionHandlingGzipHandler",
            "io.dropwizard.jetty.RoutingHandler",
            "io.dropwizard.jetty.ContextRoutingHandler",
            "io.dropwizard.metrics.jetty12.ee10.InstrumentedEE10Handler",
            "io.dropwizard.jetty.MutableServletContextHandler",
            // Fairing's connector puts a handler before this one that takes direct requests past it.
            "io.dropwizard.request.logging.LogbackAccessRequestLogAwareHandler",
            "org.eclipse.jetty.ee10.servlet.ServletHandler");

    private final List<Handler> chain = new ArrayList<>();
    private final ServletContextHandler context;

    public HandlerSurvey(Server server, ServletContextHandler context) {
        this.context = context;
        Handler next = server.getHandler();
        while (next != null) {
            chain.add(next);
            next = next instanceof Handler.Container container
                    ? container.getHandlers().stream()
                            .filter(child -> leadsTo(child, context.getServletHandler()))
                            .findFirst()
                            .orElse(null)
                    : null;
        }
    }

    private static boolean leadsTo(Handler handler, Handler end) {
        return handler.equals(end)
                || (handler instanceof Handler.Container container
                        && container.getDescendants().contains(end));
    }

    List<Obstacle> obstacles() {
        List<Obstacle> found = new ArrayList<>();
        for (Handler handler : chain) {
            if (!(handler instanceof Passable)
                    && !(handler instanceof QuickGzip)
                    && !KNOWN.contains(handler.getClass().getName())
                    && !isRun(handler)) {
                found.add(new Obstacle("Jetty handler " + Names.of(handler.getClass()), remedyFor(handler)));
            }
        }
        if (instrumented() == null) {
            found.add(new Obstacle(
                    "a server factory of the application's own", "Use the server of type: default or type: simple."));
        }
        return found;
    }

    private static String remedyFor(Handler handler) {
        if (handler.getClass() == CrossOriginHandler.class) {
            return "Add it with environment.getApplicationContext().insertHandler(handler).";
        }
        return handler instanceof SessionHandler || handler instanceof SecurityHandler
                ? "Remove the handler if the service uses no sessions or container login."
                : "Do its work in a servlet filter.";
    }

    /** The handlers that the direct lane runs. */
    List<String> run() {
        return chain.stream()
                .filter(this::isRun)
                .map(handler -> Names.of(handler.getClass()))
                .toList();
    }

    private boolean isRun(Handler handler) {
        return handler.getClass() == CrossOriginHandler.class && chain.indexOf(handler) > chain.indexOf(context);
    }

    /** Whether the admin context shares the port, as it does with {@code type: simple}. */
    boolean routesByPath() {
        return find(ContextRoutingHandler.class) != null;
    }

    public @Nullable GzipHandler gzip() {
        return find(GzipHandler.class);
    }

    public @Nullable InstrumentedEE10Handler instrumented() {
        return find(InstrumentedEE10Handler.class);
    }

    private <T> @Nullable T find(Class<T> type) {
        return chain.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElse(null);
    }
}
