package dev.fairing.core.engine;

import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Application;
import java.util.List;

/**
 * What the {@link Engine} serves. A standalone server makes one from an {@link Application}; a framework that has a
 * model of its own makes one from that.
 */
public interface Host {
    List<ContainerRequestFilter> preMatchingFilters();

    /** What applies to a request that has no route, or none yet. */
    Filters globalFilters();

    /** Begins the host's side of a request. It may run on an event loop, so it runs none of the user's code. */
    Session open(Call call);
}
