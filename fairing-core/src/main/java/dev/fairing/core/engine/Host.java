package dev.fairing.core.engine;

import dev.fairing.core.model.Problems;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.ext.Providers;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.List;

/**
 * Supplies the parts from which the {@link Engine} links its routes. A standalone server fills it from an {@link
 * Application}; a framework that has a model of its own fills it from that.
 */
public interface Host {
    /** The path below which the routes lie, for people to read. It has no final slash. */
    String basePath();

    /** The methods and locators of the root resources. One that cannot be served is reported and left out. */
    List<Endpoint> endpoints(Problems problems);

    /** The same for a class that a locator returns. It may be asked while requests are served, but once a class. */
    List<Endpoint> subResourceEndpoints(Class<?> type, Problems problems);

    /** Makes instances of a class that a locator returned in place of an instance. */
    ValueSource instancesOf(Class<?> type, Problems problems);

    List<ContainerRequestFilter> preMatchingFilters();

    /** What applies to a request that no resource method takes. */
    Filters globalFilters();

    /** The source of writers and exception mappers. */
    Providers providers();

    /** What the writers of an entity can produce, best first. It decides for a method without {@code @Produces}. */
    List<MediaType> writableTypes(Class<?> type, Type genericType, Annotation[] annotations);

    /** Begins the host's side of a request. It may run on an event loop, so it runs none of the user's code. */
    Session open(Call call);
}
