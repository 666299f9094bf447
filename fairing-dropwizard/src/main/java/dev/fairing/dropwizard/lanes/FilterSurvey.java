package dev.fairing.dropwizard.lanes;

import dev.fairing.core.reflection.Names;
import io.dropwizard.jersey.filter.AllowedMethodsFilter;
import io.dropwizard.jetty.ZipExceptionHandlingServletFilter;
import io.dropwizard.servlets.ThreadNameFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequestAttributeListener;
import jakarta.servlet.ServletRequestListener;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.FilterMapping;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHandler;
import org.eclipse.jetty.http.pathmap.ServletPathSpec;
import org.eclipse.jetty.server.handler.ContextHandler;

/** The servlet filters and request listeners of an application's context, and the paths to which they apply. */
final class FilterSurvey {
    /** A servlet filter of the application's, and one of its path mappings. */
    private record Mapping(String filter, String pattern) {}

    private final List<Mapping> mappings = new ArrayList<>();
    private final List<String> listeners;
    private final Set<String> allowedMethods;
    private boolean namesThreads;

    FilterSurvey(ServletContextHandler context, Set<String> allowedMethods) {
        this.allowedMethods = allowedMethods;
        ServletHandler servlets = context.getServletHandler();
        for (FilterMapping mapping : servlets.getFilterMappings()) {
            // Jetty runs a filter that is mapped to every servlet's name whatever its dispatcher types are.
            if (mapping.isDefaultDispatches()
                    || mapping.getDispatcherTypes().contains(DispatcherType.REQUEST)
                    || servletNamesOf(mapping).contains("*")) {
                add(mapping, servlets.getFilter(mapping.getFilterName()));
            }
        }
        listeners = context.getEventListeners().stream()
                .filter(listener -> listener instanceof ServletRequestListener
                        || listener instanceof ServletRequestAttributeListener
                        || listener instanceof ContextHandler.ContextScopeListener
                        || listener instanceof ServletContextHandler.ServletContextScopeListener)
                .map(listener -> Names.of(listener.getClass()))
                .toList();
    }

    private void add(FilterMapping mapping, FilterHolder holder) {
        Class<?> type = holder.getHeldClass();
        if (type == ThreadNameFilter.class) {
            namesThreads = true;
            return;
        }
        if (isIdle(holder)) {
            return;
        }
        String name = type == null || type.isHidden() || type.isAnonymousClass() ? holder.getName() : Names.of(type);
        for (String pattern : Objects.requireNonNullElse(mapping.getPathSpecs(), new String[0])) {
            // As a filter's pattern, the default "/" matches every path.
            mappings.add(new Mapping(name, isOrdinary(pattern) ? pattern : "/*"));
        }
        List<String> names = servletNamesOf(mapping);
        if (names.contains(ServletChain.SERVLET_NAME) || names.contains("*")) {
            mappings.add(new Mapping(name, "/*"));
        }
    }

    /**
     * Two of Dropwizard's own filters do nothing to a direct request, whose method is allowed and whose body is not
     * compressed. An application may add the first itself, with other methods than the server allows.
     */
    private boolean isIdle(FilterHolder holder) {
        String allowed = holder.getInitParameter(AllowedMethodsFilter.ALLOWED_METHODS_PARAM);
        return holder.getHeldClass() == AllowedMethodsFilter.class
                ? allowed != null && allowedMethods.equals(Set.copyOf(List.of(allowed.split(","))))
                : holder.getHeldClass() == ZipExceptionHandlingServletFilter.class;
    }

    private static List<String> servletNamesOf(FilterMapping mapping) {
        return mapping.getServletNames() == null ? List.of() : List.of(mapping.getServletNames());
    }

    private static boolean isOrdinary(String pattern) {
        return pattern.matches("(/[^*]+)?/\\*|\\*\\.[^*/]+|/[^*]+");
    }

    /** Whether a filter or listener of the application's may apply to a path. When in doubt, the answer is yes. */
    boolean appliesTo(String pathInContext) {
        for (int i = 0; i < mappings.size(); i++) {
            if (ServletPathSpec.match(mappings.get(i).pattern, pathInContext)) {
                return true;
            }
        }
        return !listeners.isEmpty();
    }

    /** Whether Dropwizard's filter that puts the request into its thread's name is there. It never blocks. */
    boolean namesThreads() {
        return namesThreads;
    }

    /** The listeners and filters of a route. One that applies to only some of its paths is given with its pattern. */
    List<String> namesFor(String template) {
        String fixed = template.replaceFirst("(\\{|\\.\\.\\.).*", "");
        Set<String> names = new LinkedHashSet<>(listeners);
        for (Mapping mapping : mappings) {
            if (ServletPathSpec.match(mapping.pattern, template)) {
                names.add(mapping.filter);
            } else if (!fixed.equals(template)
                    && (mapping.pattern.startsWith("*") || mapping.pattern.startsWith(fixed))) {
                names.add(mapping.filter + " on " + mapping.pattern);
            }
        }
        return List.copyOf(names);
    }
}
