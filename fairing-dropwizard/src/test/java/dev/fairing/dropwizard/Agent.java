package dev.fairing.dropwizard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.testkit.Repository;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A real tracing agent: how to make it write to standard error and contact nobody, and how to read its spans there. */
enum Agent {
    OPENTELEMETRY {
        @Override
        List<String> options(int ownPort) {
            return List.of(
                    jar(),
                    "-Dotel.traces.exporter=logging-otlp",
                    "-Dotel.metrics.exporter=logging-otlp",
                    "-Dotel.logs.exporter=none",
                    "-Dotel.bsp.schedule.delay=100");
        }

        @Override
        List<Span> spans(String output) {
            return documents(output, "\\{\"resource.*\"scopeSpans\".*")
                    .flatMap(document -> document.findValues("spans").stream())
                    .flatMap(JsonNode::valueStream)
                    .map(span -> {
                        Map<String, String> facts = attributesOf(span);
                        facts.put("name", span.get("name").asText());
                        facts.put("kind", span.get("kind").asText());
                        facts.put("status", span.path("status").path("code").asText());
                        facts.put(
                                "events",
                                span.path("events").findValuesAsText("name").toString());
                        return new Span(
                                span.get("traceId").asText(),
                                span.get("spanId").asText(),
                                span.path("parentSpanId").asText(),
                                facts);
                    })
                    .toList();
        }
    },

    DATADOG {
        @Override
        List<String> options(int ownPort) {
            return List.of(
                    jar(),
                    "-Ddd.writer.type=LoggingWriter",
                    "-Ddd.trace.agent.url=http://127.0.0.1:" + ownPort,
                    "-Ddd.instrumentation.telemetry.enabled=false",
                    "-Ddd.remote_config.enabled=false",
                    "-Ddd.crashtracking.enabled=false",
                    "-Ddd.jmxfetch.enabled=false",
                    "-Ddd.trace.health.metrics.enabled=false",
                    "-Ddd.log.level=info");
        }

        @Override
        List<Span> spans(String output) {
            return documents(output, "(?<=write\\(trace\\): ).*")
                    .flatMap(JsonNode::valueStream)
                    // Start-up runs a shell, which has nothing to do with a request.
                    .filter(span -> !span.get("name").asText().equals("command_execution"))
                    .map(span -> {
                        Map<String, String> facts = new TreeMap<>();
                        facts.put("code", span.findPath("http.status_code").asText());
                        span.get("meta").forEachEntry((name, value) -> facts.put(name, value.asText()));
                        facts.put(
                                "name",
                                span.get("name").asText() + " "
                                        + span.get("resource").asText());
                        facts.put("status", span.get("error").asText());
                        return new Span(
                                hex(span.get("trace_id")), hex(span.get("span_id")), hex(span.get("parent_id")), facts);
                    })
                    .toList();
        }
    };

    /** Its ids are in hexadecimal. A trace's may be only the last 16 digits of the whole. */
    record Span(String trace, String id, String parent, Map<String, String> facts) {}

    /** @param ownPort that of a server of the test's, for an agent that insists on asking its collector something */
    abstract List<String> options(int ownPort);

    abstract List<Span> spans(String output);

    final String jar() {
        return "-javaagent:"
                + Repository.root()
                        .resolve("fairing-dropwizard/target/agents/" + name().toLowerCase(Locale.ROOT) + ".jar");
    }

    /** The routes and statuses by which OpenTelemetry's agent has measured requests, each with its count. */
    static List<String> measuredRoutes(String output) {
        return documents(output, "\\{\"resource.*\"scopeMetrics\".*").reduce((earlier, later) -> later).stream()
                .flatMap(document -> document.findValues("metrics").stream())
                .flatMap(JsonNode::valueStream)
                .filter(metric -> metric.get("name").asText().equals("http.server.request.duration"))
                .flatMap(metric -> metric.findValue("dataPoints").valueStream())
                .flatMap(point -> Collections.nCopies(point.get("count").asInt(), attributesOf(point)).stream())
                .map(facts -> facts.get("http.route") + " " + facts.get("http.response.status_code"))
                .sorted()
                .toList();
    }

    private static Map<String, String> attributesOf(JsonNode owner) {
        Map<String, String> facts = new TreeMap<>();
        owner.get("attributes")
                .forEach(each -> facts.put(
                        each.get("key").asText(),
                        each.get("value").elements().next().asText()));
        return facts;
    }

    private static String hex(JsonNode decimal) {
        return "%016x".formatted(new BigInteger(decimal.asText()).longValue());
    }

    private static Stream<JsonNode> documents(String output, String pattern) {
        ObjectMapper json = new ObjectMapper();
        return Pattern.compile(pattern).matcher(output).results().map(found -> {
            try {
                return json.readTree(found.group());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
