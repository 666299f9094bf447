package dev.fairing.bench.dropwizard;

import com.codahale.metrics.annotation.Timed;
import dev.fairing.bench.resources.Setup;
import dev.fairing.examples.greeting.HelloWorldResource;
import dev.fairing.examples.greeting.Saying;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jetty.setup.ServletEnvironment;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.FilterRegistration;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.jetty.ee10.servlets.CrossOriginFilter;
import org.slf4j.MDC;

/** The greeting as a deployed service has it: timed, validated and, on request, behind three servlet filters. */
@Path("/hello-world")
@Produces(MediaType.APPLICATION_JSON)
public class ProductionRoute {
    private static final String REQUEST_ID = "X-Request-Id";

    private final HelloWorldResource greeting = Setup.greeting();

    /** Gives each request an id, which the application's log lines and the reply both carry. */
    private static final class RequestIdFilter extends HttpFilter {
        @Override
        protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            String given = request.getHeader(REQUEST_ID);
            String id = given != null ? given : UUID.randomUUID().toString();
            response.setHeader(REQUEST_ID, id);
            try (MDC.MDCCloseable unused = MDC.putCloseable("requestId", id)) {
                chain.doFilter(request, response);
            }
        }
    }

    @SuppressWarnings("removal") // Most services still use CrossOriginFilter.
    static void install(Environment environment, boolean filters) {
        environment.jersey().register(new ProductionRoute());
        if (filters) {
            ServletEnvironment servlets = environment.servlets();
            Filter hardening = (request, response, chain) -> {
                ((HttpServletResponse) response).setHeader("X-Content-Type-Options", "nosniff");
                chain.doFilter(request, response);
            };
            mapToAll(servlets.addFilter("cors", CrossOriginFilter.class));
            mapToAll(servlets.addFilter("request-id", new RequestIdFilter()));
            mapToAll(servlets.addFilter("hardening", hardening));
        }
    }

    private static void mapToAll(FilterRegistration.Dynamic filter) {
        filter.addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), true, "/*");
    }

    @GET
    @Timed
    public Saying sayHello(@QueryParam("name") Optional<@Size(max = 5) String> name) {
        return greeting.sayHello(name);
    }
}
