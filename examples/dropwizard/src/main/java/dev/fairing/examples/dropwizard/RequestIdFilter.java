package dev.fairing.examples.dropwizard;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.UUID;
import org.slf4j.MDC;

/** An ordinary servlet filter. It gives each request an id, for the application's log lines and for the reply. */
final class RequestIdFilter extends HttpFilter {
    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String id = UUID.randomUUID().toString();
        response.setHeader("X-Request-Id", id);
        try (MDC.MDCCloseable unused = MDC.putCloseable("requestId", id)) {
            chain.doFilter(request, response);
        }
    }
}
