package dev.fairing.dropwizard.jersey;

import dev.fairing.core.engine.Filters;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.glassfish.jersey.internal.inject.Providers;
import org.glassfish.jersey.model.internal.RankedComparator;
import org.glassfish.jersey.model.internal.RankedProvider;
import org.glassfish.jersey.server.internal.process.MappableException;

/** The filters of a route in Jersey's order: as the application made them, and as the engine runs them. */
final class LinkedFilters {
    final List<ContainerRequestFilter> request = new ArrayList<>();
    final List<ContainerResponseFilter> response = new ArrayList<>();
    /** It has no interceptors, as Jersey's entity workers run those. */
    final Filters forEngine;

    LinkedFilters(
            List<Iterable<RankedProvider<ContainerRequestFilter>>> requestFilters,
            List<Iterable<RankedProvider<ContainerResponseFilter>>> responseFilters) {
        Providers.mergeAndSortRankedProviders(new RankedComparator<ContainerRequestFilter>(), requestFilters)
                .forEach(request::add);
        Providers.mergeAndSortRankedProviders(
                        new RankedComparator<ContainerResponseFilter>(RankedComparator.Order.DESCENDING),
                        responseFilters)
                .forEach(response::add);
        forEngine = new Filters(
                request.stream().map(LinkedFilters::mappable).toList(),
                response.stream().map(LinkedFilters::mappable).toList(),
                List.of(),
                List.of());
    }

    List<Object> all() {
        return Stream.<Object>concat(request.stream(), response.stream()).toList();
    }

    /** Listeners and mappers tell the application's failures from Jersey's by this wrapper. */
    private static ContainerRequestFilter mappable(ContainerRequestFilter filter) {
        return request -> {
            try {
                filter.filter(request);
            } catch (Exception e) {
                throw new MappableException(e);
            }
        };
    }

    private static ContainerResponseFilter mappable(ContainerResponseFilter filter) {
        return (request, response) -> {
            try {
                filter.filter(request, response);
            } catch (Exception e) {
                throw new MappableException(e);
            }
        };
    }
}
