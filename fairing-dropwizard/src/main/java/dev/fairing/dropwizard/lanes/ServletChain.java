package dev.fairing.dropwizard.lanes;

import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.model.Problems;
import dev.fairing.dropwizard.requestlog.FastRequestLog;
import io.dropwizard.core.server.SimpleServerFactory;
import io.dropwizard.jersey.filter.AllowedMethodsFilter;
import io.dropwizard.jetty.ZipExceptionHandlingServletFilter;
import io.dropwizard.servlets.ThreadNameFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequestAttributeListener;
import jakarta.servlet.ServletRequestListener;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.FilterMapping;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.ee10.servlet.ServletMapping;
import org.eclipse.jetty.http.pathmap.MatchedResource;
import org.eclipse.jetty.http.pathmap.ServletPathSpec;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.RequestLog;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.jspecify.annotations.Nullable;

/**
 * What Jetty would do with a request between one connector and Jersey's servlet. A request may take the direct lane
 * only if that is nothing but Dropwizard's own work. When in doubt, the answer is no.
 */
public final class ServletChain {
    private static final String SERVLET_NAME = "jersey";
    private static final Set<String> OWN_FILTERS = Set.of(
            AllowedMethodsFilter.class.getName(),
            ZipExceptionHandlingServletFilter.class.getName(),
            ThreadNameFilter.class.getName());

    /** A servlet filter of the application's, and one of its path mappings. */
    record Mapping(String filter, String pattern) {
        boolean matches(String pathInContext) {
            return ServletPathSpec.match(pattern, pathInContext);
        }
    }

    private final Server server;
    private final ServletContextHandler context;
    private final ServletHandler servlets;
    private final HttpConfiguration http;

    // An application may change these while it runs.
    private final FilterMapping[] filterMappings;
    private final ServletMapping[] servletMappings;
    private final @Nullable RequestLog requestLog;
    private final int listeners;
    private final int customizers;

    private final List<Mapping> mappings = new ArrayList<>();
    private final String contextPath;
    private final String basePath;
    private final @Nullable String adminPath;
    private final @Nullable String obstacle;
    private final Set<String> allowedMethods;
    private final boolean namesThreads;

    ServletChain(Service service, Connector connector, HttpConfiguration http) {
        this.server = connector.getServer();
        this.context = service.context();
        this.servlets = context.getServletHandler();
        this.http = http;
        filterMappings = servlets.getFilterMappings();
        servletMappings = servlets.getServletMappings();
        requestLog = server.getRequestLog();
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
        namesThreads = service.settings().getEnableThreadNameFilter();
        allowedMethods = new HashSet<>(service.settings().getAllowedMethods());
        Arrays.stream(filterMappings).forEach(this::add);
        obstacle = Stream.of(handlers.obstacle(), contextObstacle(service), connectorObstacle())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private void add(FilterMapping mapping) {
        FilterHolder holder = servlets.getFilter(mapping.getFilterName());
        Class<?> type = holder.getHeldClass();
        String allowed = holder.getInitParameter(AllowedMethodsFilter.ALLOWED_METHODS_PARAM);
        // An application may add these itself, with other settings than the server has.
        boolean own = type != null
                && OWN_FILTERS.contains(type.getName())
                && (type != ThreadNameFilter.class || namesThreads)
                && (type != AllowedMethodsFilter.class
                        || (allowed != null && allowedMethods.equals(Set.copyOf(List.of(allowed.split(","))))));
        if (own
                || !(mapping.isDefaultDispatches()
                        || mapping.getDispatcherTypes().contains(DispatcherType.REQUEST))) {
            return;
        }
        String name = type == null ? holder.getName() : Problems.nameOf(type);
        for (String pattern : Objects.requireNonNullElse(mapping.getPathSpecs(), new String[0])) {
            // As a filter's pattern, the default "/" matches every path.
            mappings.add(new Mapping(name, isOrdinary(pattern) ? pattern : "/*"));
        }
        String[] names = Objects.requireNonNullElse(mapping.getServletNames(), new String[0]);
        if (Arrays.stream(names).anyMatch(servlet -> servlet.equals(SERVLET_NAME) || servlet.equals("*"))) {
            mappings.add(new Mapping(name, "/*"));
        }
    }

    private static boolean isOrdinary(String pattern) {
        return pattern.matches("(/[^*]+)?/\\*|\\*\\.[^*/]+|/[^*]+");
    }

    private @Nullable String contextObstacle(Service service) {
        ServletHolder holder = servlets.getServlet(SERVLET_NAME);
        if (holder == null
                || !service.servlet().equals(holder.getServletInstance())
                || !PlainUris.isPlainPath(basePath + "/")) {
            return "Jersey's servlet has an unusual mapping";
        }
        if (!context.getVirtualHosts().isEmpty()) {
            return "the context has virtual hosts";
        }
        if (context.getProtectedTargets() != null && context.getProtectedTargets().length > 0) {
            return "the context has protected targets";
        }
        return context.getEventListeners().stream()
                .filter(listener -> listener instanceof ServletRequestListener
                        || listener instanceof ServletRequestAttributeListener
                        || listener instanceof ContextHandler.ContextScopeListener
                        || listener instanceof ServletContextHandler.ServletContextScopeListener)
                .map(listener -> "servlet listener " + Problems.nameOf(listener.getClass()))
                .findFirst()
                .orElse(null);
    }

    private @Nullable String connectorObstacle() {
        if (requestLog != null && !(requestLog instanceof FastRequestLog fast && fast.isWhollyFast())) {
            return "the request log is written by Logback, which needs Jetty's request";
        }
        return http.getCustomizers().stream()
                .filter(customizer -> customizer.getClass() != ForwardedRequestCustomizer.class)
                .filter(customizer -> customizer.getClass() != SecureRequestCustomizer.class
                        || ((SecureRequestCustomizer) customizer).getStsMaxAge() >= 0)
                .map(customizer -> "request customizer " + Problems.nameOf(customizer.getClass()))
                .findFirst()
                .orElse(null);
    }

    boolean isOutdated() {
        return !Arrays.equals(filterMappings, servlets.getFilterMappings())
                || !Arrays.equals(servletMappings, servlets.getServletMappings())
                || !Objects.equals(requestLog, server.getRequestLog())
                || listeners != context.getEventListeners().size()
                || customizers != http.getCustomizers().size();
    }

    /** The path of the base URI, with no final slash. */
    public String basePath() {
        return basePath;
    }

    /** Null if requests are not logged. */
    public @Nullable ExchangeListener log() {
        return requestLog instanceof FastRequestLog fast ? fast : null;
    }

    /** Whether the request would reach Jersey's servlet untouched. A plain path is its own canonical form. */
    public boolean passes(String method, String path) {
        if (obstacle != null
                || !allowedMethods.contains(method)
                || !PlainUris.isPlainPath(path)
                || !path.startsWith(basePath)
                || !path.startsWith("/", basePath.length())
                || (adminPath != null && path.regionMatches(true, 0, adminPath, 0, adminPath.length()))
                || !context.isAvailable()) {
            return false;
        }
        String pathInContext = path.substring(contextPath.length());
        for (int i = 0; i < mappings.size(); i++) {
            if (mappings.get(i).matches(pathInContext)) {
                return false;
            }
        }
        MatchedResource<ServletHandler.MappedServlet> matched = servlets.getMatchedServlet(pathInContext);
        return matched != null
                && SERVLET_NAME.equals(matched.getResource().getServletHolder().getName())
                && matched.getMatchedPath().getPathMatch().length() == basePath.length() - contextPath.length();
    }

    /** What keeps every request off the direct lane, or null. */
    @Nullable
    String obstacle() {
        return obstacle;
    }

    List<Mapping> mappings() {
        return mappings;
    }
}
