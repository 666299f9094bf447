package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Whatever a servlet filter does, it sees what it sees on stock Dropwizard, and the reply and the log line are the same. */
@Tag("thorough")
class ServletCallsTest extends ServiceTest {
    private static final List<String> TARGETS =
            List.of("text", "text?a=1&b", "text?a=%C3%A9", "empty", "gone", "large", "servlet", "n%C3%B6ne", "echo");
    private static final List<String> HEADERS = List.of(
            "Accept-Encoding: gzip",
            "Accept: application/json",
            "Accept-Language: de, en;q=0.5",
            "Cookie: c=1; d=\"2\"",
            "X-A: 1",
            "x-a: 2",
            "If-Modified-Since: Thu, 01 Jan 2026 00:00:00 GMT");
    private static final List<String> BODY_TYPES =
            List.of("application/x-www-form-urlencoded", "text/plain", "text/plain; charset=UTF-16");

    @Path("/target")
    @Produces(MediaType.TEXT_PLAIN)
    public static class Targets {
        @GET
        @Path("text")
        public Response text(@QueryParam("a") String a, @Context ContainerRequestContext request) {
            return Response.ok(a + " " + request.getProperty("a"))
                    .header("X-A", "resource")
                    .build();
        }

        @GET
        @Path("empty")
        public void empty() {}

        @GET
        @Path("gone")
        public Response gone() {
            return Response.status(410).build();
        }

        @GET
        @Path("large")
        public String large() {
            return "l".repeat(20_000);
        }

        @GET
        @Path("servlet")
        public String servlet(@Context HttpServletResponse response) {
            response.addHeader("X-A", "servlet");
            return "s".repeat(300);
        }

        @POST
        @Path("echo")
        public String echo(String body) {
            return body;
        }
    }

    @Test
    void randomCallsHaveTheSameEffectOnEveryLane() throws IOException {
        Map<Way, ServletCalls> filters = new EnumMap<>(Way.class);
        Map<Way, RunningService> services = new EnumMap<>(Way.class);
        String yaml = yamlWith("appender", "logFormat: '%i{X-Seed} %r %s %b \"%responseHeader{Content-Type}\"'");
        for (Way way : Way.values()) {
            filters.put(way, new ServletCalls());
            services.put(way, start(way, yaml, environment -> {
                environment.jersey().register(new Targets());
                environment.servlets().addFilter("calls", filters.get(way)).addMappingForUrlPatterns(null, true, "/*");
            }));
        }
        Random random = new Random(Long.getLong("seed", 14));
        Map<Long, Probe> probes = new LinkedHashMap<>();
        Map<Way, Map<Long, String>> outcomes = new EnumMap<>(Way.class);
        for (int i = Integer.getInteger("requests", Effort.of(2000)); i > 0; i--) {
            long seed = random.nextLong();
            Probe probe = probeOf(random).with("X-Seed: " + seed);
            probes.put(seed, probe);
            services.forEach((way, service) ->
                    outcomes.computeIfAbsent(way, unused -> new HashMap<>()).put(seed, replyOf(probe, service)));
        }
        assertThat(services.get(Way.CONNECTOR)
                        .routes()
                        .get("GET /target/text")
                        .get("requests")
                        .get("filtered")
                        .asLong())
                .isZero();
        for (Way way : Way.values()) {
            // This stops the service, so every filter has returned.
            for (String line : services.get(way).logLines()) {
                if (!line.startsWith("- ")) {
                    outcomes.get(way).merge(Long.valueOf(line.split(" ", 2)[0]), line, ServletCallsTest::withLine);
                }
            }
            outcomes.get(way).replaceAll((seed, outcome) -> filters.get(way).transcriptOf(seed) + "\n" + outcome);
        }

        List<String> differences = new ArrayList<>();
        probes.forEach((seed, probe) -> List.of(Way.BUNDLE, Way.CONNECTOR).forEach(way -> {
            String stock = outcomes.get(Way.STOCK).get(seed);
            if (!stock.equals(outcomes.get(way).get(seed)) && !breaksTheStream(probe, stock)) {
                differences.add("\n\n" + way + " " + probe + "\nstock: " + stock + "\nhere:  "
                        + outcomes.get(way).get(seed));
            }
        }));
        assertThat(differences).isEmpty();
        assertThat(outcomes.get(Way.CONNECTOR).values())
                .allMatch(outcome -> outcome.contains("\nlog: ") && !outcome.startsWith("null"));
    }

    /**
     * A filter has sent an error or set a length, and the resource then streams more. Stock Dropwizard ends such a stream
     * as if it were complete, which is among the intended differences.
     */
    private static boolean breaksTheStream(Probe probe, String outcome) {
        return probe.line().equals("GET /target/large")
                && outcome.matches("(?s).*(sendError|setLength): done.*the chain returned.*");
    }

    /** An error's random id changes the length to which the reply compresses. */
    private static String withLine(String reply, String line) {
        return reply + "\nlog: " + (reply.contains("(ID)") ? line.replaceFirst(" \\d+ \"", " \"") : line);
    }

    private static Probe probeOf(Random random) {
        String target = "/target/" + TARGETS.get(random.nextInt(TARGETS.size()));
        Probe probe = target.endsWith("echo")
                ? Probe.call(
                        "POST " + target,
                        "a=form&c=%C3%A9\nmore",
                        "Content-Type: " + BODY_TYPES.get(random.nextInt(BODY_TYPES.size())))
                : Probe.call((random.nextInt(8) == 0 ? "HEAD " : "GET ") + target, null);
        for (String header : HEADERS) {
            probe = random.nextInt(3) == 0 ? probe.with(header) : probe;
        }
        return probe;
    }

    /** Long runs of one letter are shortened to their length. */
    private static String replyOf(Probe probe, RunningService service) {
        try {
            return Pattern.compile("([wls])\\1{20,}+")
                    .matcher(probe.replyFrom(service))
                    .replaceAll(run -> run.group(1) + "*" + run.group().length());
        } catch (UncheckedIOException torn) {
            return "no whole reply";
        }
    }
}
