package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.dropwizard.requestlog.FastRequestLog;
import dev.fairing.testkit.RawClient;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The {@code access-json} layout gives stock Dropwizard's lines, whether Fairing writes them or leaves them to Logback. */
class JsonLogTest extends ServiceTest {
    private static final String EVERYTHING = """
            includes: [contentLength, method, remoteAddress, remoteUser, requestTime, requestUri, requestUrl, pathQuery,
                       statusCode, protocol, remoteHost, serverName, requestParameters, userAgent, localPort, timestamp]
            requestHeaders: [x-id, Accept, X-Absent]
            responseHeaders: [content-type, Content-Length, Vary, X-Twice, Date]
            requestAttributes: [text, number, opaque, absent]
            """;

    private static final List<Probe> PROBES = List.of(
            Probe.get("/text?n=3&b=%22&b=K%C3%B6ln&c", "X-Id: 7", "x-id: 8", "Accept: text/plain"),
            Probe.get("/files/a%40b", "User-Agent: a \"quoted\" \\ agent\twith \u00e9", "User-Agent: second"),
            Probe.get("/text?n=100000", "Accept-Encoding: gzip"),
            Probe.get("/where?"),
            Probe.get("/files/a;bridged", "X-Id:"),
            Probe.call("HEAD /text", null),
            Probe.get("/missing"));

    static Stream<Arguments> layouts() {
        return Stream.of(
                Arguments.of(true, ""),
                Arguments.of(true, EVERYTHING),
                Arguments.of(true, """
                        timestampFormat: "yyyy 'in' VV"
                        customFieldNames: {timestamp: '@timestamp', uri: 'the "path"', status: code}
                        additionalFields: {service: orders, zone: 3, tags: [a, {b: null}], method: hidden}
                        """),
                Arguments.of(
                        true,
                        "includes: [statusCode]\ntimestampFormat: ISO_INSTANT\nadditionalFields: {timestamp: never}"),
                Arguments.of(true, "includes: [timestamp, statusCode]\ntimestampFormat: ISO_OFFSET_DATE_TIME"),
                Arguments.of(false, EVERYTHING + "prettyPrint: true"),
                Arguments.of(false, "includes: [method, requestContent, responseContent]"),
                Arguments.of(false, "customFieldNames: {uri: method}"));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void theLinesAreThoseOfStockDropwizard(boolean byFairing, String settings) throws IOException {
        String yaml = yamlWith("appender", "timeZone: Asia/Tokyo\nlayout:\n  type: access-json\n" + settings.indent(2));
        Map<Way, List<String>> lines = new EnumMap<>(Way.class);
        for (Way way : Way.values()) {
            RunningService service = start(way, yaml, JsonLogTest::mark);
            PROBES.forEach(probe -> probe.replyFrom(service));
            if (way != Way.STOCK) {
                FastRequestLog log = (FastRequestLog) service.environment()
                        .getApplicationContext()
                        .getServer()
                        .getRequestLog();
                assertThat(log.remainder() == null)
                        .as("whether Fairing writes the lines")
                        .isEqualTo(byFairing);
            }
            String port = Integer.toString(service.port());
            lines.put(
                    way,
                    service.logLines().stream()
                            .map(line -> withoutTimes(line).replace(port, "PORT"))
                            .sorted()
                            .toList());
        }

        assertThat(lines.get(Way.STOCK)).hasSizeGreaterThanOrEqualTo(PROBES.size());
        assertThat(lines.get(Way.BUNDLE)).isEqualTo(lines.get(Way.STOCK));
        assertThat(lines.get(Way.CONNECTOR)).isEqualTo(lines.get(Way.STOCK));
    }

    private static void mark(Environment environment) {
        Filter filter = (request, response, chain) -> {
            request.setAttribute("text", "a\nb");
            request.setAttribute("number", 7);
            request.setAttribute("opaque", new Object());
            ((HttpServletResponse) response).addHeader("X-Twice", "1");
            ((HttpServletResponse) response).addHeader("x-twice", "2");
            chain.doFilter(request, response);
        };
        environment.servlets().addFilter("mark", filter).addMappingForUrlPatterns(null, true, "/text");
    }

    /** Keeps the form of each time. */
    private static String withoutTimes(String line) {
        return line.replaceAll("\\b1\\d{12}\\b", "MILLIS")
                .replaceAll("(\"requestTime\" ?: ?)-?\\d+", "$1DURATION")
                .replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+", "ISO")
                .replaceAll("\\w{3}, \\d\\d \\w{3} \\d{4} [\\d:]+ GMT", "DATE");
    }

    @Test
    void whateverAClientSendsStaysTextInOneLineOfJson() throws IOException {
        RunningService service = start(
                Way.CONNECTOR,
                yamlWith(
                        "appender",
                        "layout: {type: access-json, includes: [userAgent, requestParameters, statusCode]}"));
        Random random = new Random(5);
        List<String> agents = Stream.generate(() -> "<"
                        + random.ints(random.nextInt(30), ' ', 127)
                                .mapToObj(Character::toString)
                                .collect(Collectors.joining())
                        + ">")
                .limit(300)
                .toList();
        try (RawClient client = new RawClient(service.port())) {
            agents.forEach(
                    agent -> client.send(RawClient.request("GET /text?q=%0A%00%22", null, "User-Agent: " + agent))
                            .read());
        }
        service.get("/text?q=%FF");
        service.get("/text", "Bad Header: x");

        List<JsonNode> lines = new ArrayList<>();
        for (String line : service.logLines()) {
            lines.add(new ObjectMapper().readTree(line));
        }
        assertThat(lines)
                .hasSize(agents.size() + 2)
                .anyMatch(line -> line.get("status").asInt() == 400);
        assertThat(lines)
                .filteredOn(line -> line.at("/params/q/0").asText().equals("\n\0\""))
                .map(line -> line.get("userAgent").asText())
                .containsExactlyInAnyOrderElementsOf(agents);
    }
}
