package dev.fairing.standalone.linking;

import dev.fairing.core.engine.Filters;
import dev.fairing.standalone.model.Problems;
import dev.fairing.standalone.response.WriterChoices;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

/** Where the {@link Linker} gets resource methods from. */
public interface Endpoints {
    /** The methods and locators of the root resources. One that cannot be served is reported and left out. */
    List<Endpoint> roots(Problems problems);

    /** The same for a class that a locator returns. It may be asked while requests are served, but once a class. */
    List<Endpoint> ofSubResource(Class<?> type, Problems problems);

    /** Makes instances of a class that a locator returned in place of an instance. */
    ValueSource instancesOf(Class<?> type, Problems problems);

    Filters globalFilters();

    /** A new memory of writers, for a route that produces these types. */
    WriterChoices writers(List<MediaType> produces);
}
