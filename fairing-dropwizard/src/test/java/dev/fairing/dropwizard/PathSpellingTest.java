package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.testkit.RawReply;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No spelling of a path reaches a resource without the servlet filters that stock Dropwizard would run. */
@Tag("thorough")
class PathSpellingTest extends ServiceTest {
    private static final List<String> PATTERNS =
            List.of("/api/admin/*", "/api/exact", "*.secret", "/api/a/b/*", "/api/dir/");
    private static final List<String> PATHS = List.of(
            "api/admin",
            "api/admin/users",
            "api/exact",
            "api/open/x.secret",
            "api/open/x",
            "api/a/b/c",
            "api/dir/",
            "api/adminx");
    private static final List<String> NOISE = List.of(
            "/", "/.", "/..", "/x/..", "/%2e", "/%2e%2e", "/x/%2E.", ";", ";p=1", "/;p", "/..;", "%2f", "%5c", "\\",
            "%00", "%20", "%3b", ".", "%25", "%u002e", "#f", "?q", "%c0%ae", "+", "*", ":");

    @Path("/{all: .*}")
    public static class Everything {
        @GET
        public String get(@PathParam("all") String all) {
            return "reached " + all;
        }
    }

    @ParameterizedTest
    @CsvSource({"DEFAULT, /", "UNSAFE, /app"})
    void theSameFiltersRunAsOnStockDropwizard(String compliance, String context) {
        String yaml = yamlWith("connector", "uriCompliance: " + compliance)
                .replace("#server", "rootPath: /api/*\n  applicationContextPath: " + context);
        RunningService stock = start(Way.STOCK, yaml, PathSpellingTest::guard);
        RunningService connector = start(Way.CONNECTOR, yaml, PathSpellingTest::guard);
        Random random = new Random(Long.getLong("seed", 11));
        int reachedBehindFilters = 0;
        int requests = Effort.of(3000);
        for (int i = 0; i < requests; i++) {
            String target =
                    respell(random, context.replaceFirst("/$", "") + "/" + PATHS.get(random.nextInt(PATHS.size())));
            String expected = outcome(stock.get(target));
            assertThat(outcome(connector.get(target))).as(target).isEqualTo(expected);
            reachedBehindFilters += expected.startsWith("reached") && !expected.endsWith("null") ? 1 : 0;
        }
        assertThat(reachedBehindFilters).isGreaterThan(requests / 10);
        assertThat(connector.routes().values().stream()
                        .mapToLong(row -> row.get("requests").get("direct").asLong())
                        .sum())
                .isGreaterThan(requests / 30);
    }

    private static void guard(Environment environment) {
        environment.jersey().register(new Everything());
        for (String pattern : PATTERNS) {
            Filter filter = (request, response, chain) -> {
                ((HttpServletResponse) response).addHeader("X-Filter", pattern);
                chain.doFilter(request, response);
            };
            environment.servlets().addFilter(pattern, filter).addMappingForUrlPatterns(null, true, pattern);
        }
    }

    private static String outcome(RawReply reply) {
        return (reply.status() == 200 ? reply.text() : reply.status()) + " behind " + reply.header("X-Filter");
    }

    private static String respell(Random random, String path) {
        StringBuilder text = new StringBuilder(path);
        for (int changes = random.nextInt(4); changes > 0; changes--) {
            int at = 1 + random.nextInt(text.length() - 1);
            int slash = text.indexOf("/", at);
            switch (random.nextInt(5)) {
                case 0 -> text.replace(at, at + 1, "%%%02x".formatted((int) text.charAt(at)));
                case 1 -> text.setCharAt(at, Character.toUpperCase(text.charAt(at)));
                default -> text.insert(slash < 0 ? text.length() : slash, NOISE.get(random.nextInt(NOISE.size())));
            }
        }
        return random.nextInt(20) == 0 ? "http://test" + text : text.toString();
    }
}
