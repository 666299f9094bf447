package dev.fairing.core.engine;

import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.WriterInterceptor;
import java.util.List;

/** The filters and interceptors of a route, each list in the order in which it runs. */
public record Filters(
        List<ContainerRequestFilter> request,
        List<ContainerResponseFilter> response,
        List<ReaderInterceptor> reader,
        List<WriterInterceptor> writer) {
    public Filters {
        request = List.copyOf(request);
        response = List.copyOf(response);
        reader = List.copyOf(reader);
        writer = List.copyOf(writer);
    }
}
