package dev.fairing.core.engine;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.model.Problems;
import jakarta.ws.rs.container.ContainerRequestFilter;
import java.util.List;

/** Serves an application: links its routes once, and gives each request a {@link Call} through one of them. */
public final class Engine implements ExchangeHandler {
    final Host host;
    final List<ContainerRequestFilter> preMatchingFilters;
    final Filters globalFilters;
    final Linker linker;

    /** Writes what has no route, such as a 404. */
    final WriterChoices writers;

    /**
     * @param problems what the host has found wrong so far
     * @throws dev.fairing.LinkException with those problems and all others, if there are any
     */
    public Engine(Host host, Problems problems) {
        this.host = host;
        this.preMatchingFilters = List.copyOf(host.preMatchingFilters());
        this.globalFilters = host.globalFilters();
        this.writers = new WriterChoices(host, List.of());
        this.linker = new Linker(host, problems);
        problems.throwIfAny();
    }

    @Override
    public void handle(Exchange exchange) {
        new Call(this, exchange).start();
    }

    /** A line for each route: its method, its path, where it runs and what serves it. */
    public String routeTable() {
        return RouteTable.of(linker, host.basePath(), !preMatchingFilters.isEmpty());
    }
}
