package dev.fairing.core.engine;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeHandler;
import jakarta.ws.rs.container.ContainerRequestFilter;
import java.util.List;

/** Gives each request a {@link Call} through what its {@link Host} has linked. */
public final class Engine implements ExchangeHandler {
    final Host host;
    final List<ContainerRequestFilter> preMatchingFilters;
    final Filters globalFilters;

    public Engine(Host host) {
        this.host = host;
        this.preMatchingFilters = List.copyOf(host.preMatchingFilters());
        this.globalFilters = host.globalFilters();
    }

    @Override
    public void handle(Exchange exchange) {
        new Call(this, exchange).start();
    }
}
