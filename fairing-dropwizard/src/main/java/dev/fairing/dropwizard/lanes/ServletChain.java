package dev.fairing.dropwizard.lanes;

import dev.fairing.core.reflection.Names;
import dev.fairing.dropwizard.jersey.Obstacle;
import io.dropwizard.core.server.SimpleServerFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.FilterMapping;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.ee10.servlet.ServletMapping;
import org.eclipse.jetty.http.pathmap.MatchedResource;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/**
 * What Jetty would do with a request between one connector and Jersey's servlet, as the server is set up at one moment.
 * {@link LaneRules} chooses a lane from these facts.
 */
public final class ServletChain {
    static final String SERVLET_NAME = "jersey";

    private final ServletContextHandler context;
    private final ServletHandler servlets;
    private final HttpConfiguration http;

    // An application may change these while it runs.
    private final FilterMapping[] filterMappings;
    private final ServletMapping[] servletMappings;
    private final int listeners;
    private final int customizers;

    private final String contextPath;
    private final String basePath;
    private final @Nullable String adminPath;
    private final Set<String> allowedMethods;
    private final FilterSurvey filters;
    private final List<String> handlersRun;
    private final boolean traced;
    private final boolean hasOtherServlets;
    private final List<Obstacle> obstacles;

    ServletChain(Service service, Server server, HttpConfiguration http) {
        this.context = service.context();
        this.servlets = context.getServletHandler();
        this.http = http;
        filterMappings = servlets.getFilterMappings();
        servletMappings = servlets.getServletMappings();
        listeners = context.getEventListeners().size();
        customizers = http.getCustomizers().size();
        contextPath = service.contextPath();
        basePath = contextPath + service.servletPath();
        HandlerSurvey handlers = new HandlerSurvey(server, context);
        adminPath = handlers.routesByPath()
                        && service.settings() instanceof SimpleServerFactory simple
                        && simple.getAdminContextPath().length() > contextPath.length()
                        && !simple.getAdminContextPath().equals("/")
                ? simple.getAdminContextPath()
                : null;
        allowedMethods = new HashSet<>(service.settings().getAllowedMethods());
        filters = new FilterSurvey(context, allowedMethods);
        handlersRun = Stream.concat(service.agents().names().stream(), handlers.run().stream())
                .toList();
        traced = service.agents().isTracing();
        // The default mapping "/" gets only the paths that no other takes.
        hasOtherServlets = !Arrays.stream(servletMappings)
                .flatMap(mapping -> Arrays.stream(mapping.getPathSpecs())
                        .filter(pattern -> !pattern.equals("/"))
                        .map(pattern -> List.of(mapping.getServletName(), pattern)))
                .toList()
                .equals(List.of(List.of(SERVLET_NAME, service.servletPath() + "/*")));
        obstacles = Stream.of(
                        service.agents().againstDirectLane(),
                        handlers.obstacles(),
                        contextObstacles(service),
                        connectorObstacles())
                .flatMap(List::stream)
                .toList();
    }

    private List<Obstacle> contextObstacles(Service service) {
        List<Obstacle> found = new ArrayList<>();
        ServletHolder holder = servlets.getServlet(SERVLET_NAME);
        if (holder == null
                || !service.servlet().equals(holder.getServletInstance())
                || !PlainUris.isPlainBase(basePath)) {
            found.add(new Obstacle(
                    "Jersey's servlet has an unusual mapping",
                    "Use a rootPath and a context path that need no escapes, such as /api/*."));
        }
        if (!context.getVirtualHosts().isEmpty()) {
            found.add(new Obstacle("the context has virtual hosts", "Check the host in a servlet filter."));
        }
        if (context.getProtectedTargets() != null && context.getProtectedTargets().length > 0) {
            found.add(new Obstacle("the context has protected targets", "Refuse those paths in a servlet filter."));
        }
        return found;
    }

    private List<Obstacle> connectorObstacles() {
        Stream<String> others = http.getCustomizers().stream()
                .map(Object::getClass)
                .filter(type -> type != ForwardedRequestCustomizer.class && type != SecureRequestCustomizer.class)
                .map(type -> "request customizer " + Names.of(type));
        Stream<String> watchers = http.getComplianceViolationListeners().stream()
                .map(listener -> "compliance listener " + Names.of(listener.getClass()));
        return Stream.concat(others, watchers)
                .map(reason -> new Obstacle(reason, "Do its work in a servlet filter."))
                .toList();
    }

    boolean isOutdated() {
        return !Arrays.equals(filterMappings, servlets.getFilterMappings())
                || !Arrays.equals(servletMappings, servlets.getServletMappings())
                || listeners != context.getEventListeners().size()
                || customizers != http.getCustomizers().size();
    }

    /** Everything that keeps all requests off the direct lane. */
    List<Obstacle> obstacles() {
        return obstacles;
    }

    /** The path of the base URI, with no final slash. */
    String basePath() {
        return basePath;
    }

    int maxHeadBytes() {
        return http.getRequestHeaderSize();
    }

    /**
     * Whether Jetty would give a request to Jersey's servlet, if no filter stops it.
     *
     * @param canonical the path as {@link PlainUris#canonical} gives it
     */
    boolean leadsToJersey(String method, String path, String canonical) {
        if (!allowedMethods.contains(method)
                || !path.startsWith(basePath)
                || !path.startsWith("/", basePath.length())
                || (adminPath != null && path.regionMatches(true, 0, adminPath, 0, adminPath.length()))
                || !context.isAvailable()) {
            return false;
        }
        if (!hasOtherServlets) {
            return true;
        }
        MatchedResource<ServletHandler.MappedServlet> matched =
                servlets.getMatchedServlet(URIUtil.decodePath(canonical.substring(contextPath.length())));
        return matched != null
                && SERVLET_NAME.equals(matched.getResource().getServletHolder().getName())
                && matched.getMatchedPath().getPathMatch().length() == basePath.length() - contextPath.length();
    }

    /** Whether an agent, or a servlet filter or listener of the application's, may apply. Such code may block. */
    boolean runsApplicationCode(String canonical) {
        return traced || filters.appliesTo(canonical.substring(contextPath.length()));
    }

    /** Whether the context has work of Jetty's or Dropwizard's for every request. That work never blocks. */
    boolean runsOwnCode() {
        return filters.namesThreads() || !handlersRun.isEmpty();
    }

    /** The handlers, listeners and filters of the application's that a route passes. */
    List<String> namesFor(String templateInContext) {
        return Stream.concat(handlersRun.stream(), filters.namesFor(templateInContext).stream())
                .toList();
    }
}
