package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.servlet.ServletException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What servlet filters, response filters and clients see of a failure that no exception mapper takes. */
class UnmappedFailuresTest extends ServiceTest {
    @Path("/fail{any: (/filtered)?}")
    public static final class Failing {
        @GET
        public String get(@QueryParam("in") String where) throws IOException {
            return switch (where) {
                case "method" -> throw new IllegalStateException("planned");
                case "checked" -> throw new IOException("planned");
                case "error" -> throw new AssertionError("planned");
                default -> "fine";
            };
        }
    }

    public record Filters(List<String> journal) implements ContainerRequestFilter, ContainerResponseFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            if (request.getUriInfo().getRequestUri().getQuery().equals("in=request")) {
                throw new AssertionError("planned");
            }
        }

        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext response) {
            journal.add("response filter " + response.getStatus());
            if (request.getUriInfo().getRequestUri().getQuery().equals("in=response") && response.getStatus() == 200) {
                throw new AssertionError("planned");
            }
        }
    }

    private List<String> seenOn(Way way, boolean mappers) {
        List<String> journal = new CopyOnWriteArrayList<>();
        RunningService service = start(
                way,
                yamlWith("server", "metricPrefix: web\nregisterDefaultExceptionMappers: " + mappers),
                environment -> {
                    environment.jersey().register(new Failing());
                    environment.jersey().register(new Filters(journal));
                    filter(environment, "/fail/filtered", (request, response, chain) -> {
                        try {
                            chain.doFilter(request, response);
                        } catch (ServletException | RuntimeException e) {
                            journal.add("servlet filter caught " + e);
                            throw e;
                        }
                    });
                });
        List<String> seen = new ArrayList<>();
        for (String path : List.of("/fail", "/fail/filtered", "/fail/filtered;bridged")) {
            for (String where : List.of("method", "checked", "error", "request", "response")) {
                String reply = Probe.get(path + "?in=" + where).replyFrom(service);
                await().pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(5))
                        .until(() -> service.environment()
                                        .metrics()
                                        .counter("web.active-requests")
                                        .getCount()
                                == 0);
                seen.add(path + " " + where + " " + journal + " "
                        + reply.replaceAll("-[0-9a-f]{6,8}\\b|content-length.*", ""));
                journal.clear();
            }
        }
        return seen;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void allSeeWhatTheySeeOnStock(boolean mappers) {
        List<String> stock = seenOn(Way.STOCK, mappers);

        assertThat(seenOn(Way.BUNDLE, mappers)).isEqualTo(stock);
        assertThat(seenOn(Way.CONNECTOR, mappers)).isEqualTo(stock);
    }
}
