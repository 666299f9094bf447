package dev.fairing.standalone.reception;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.NonBlocking;
import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.standalone.ServerTest;
import dev.fairing.standalone.Tracing;
import dev.fairing.testkit.RawReply;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.Suspended;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.channels.Channels;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.MDC;

class LogsAndSpansTest extends ServerTest {
    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";

    private final ByteArrayOutputStream log = new ByteArrayOutputStream();
    private final InMemorySpanExporter spans = InMemorySpanExporter.create();

    private static String current() {
        return MDC.get("requestId") + " " + MDC.get("traceId") + " "
                + Span.current().getSpanContext().getSpanId();
    }

    @Path("/items")
    public static class Items implements ContainerResponseFilter {
        @GET
        @Path("{id}")
        public String now(@HeaderParam("X-Request-Id") String id) {
            return id + " " + current();
        }

        @GET
        @Path("loop")
        @NonBlocking
        public String onLoop() {
            return current();
        }

        @GET
        @Path("later")
        public CompletionStage<String> later() {
            return new CompletableFuture<String>().completeOnTimeout("later", 50, MILLISECONDS);
        }

        @GET
        @Path("timeout")
        public void timeout(@Suspended AsyncResponse response) {
            response.setTimeoutHandler(late -> late.resume(current()));
            response.setTimeout(10, MILLISECONDS);
        }

        @GET
        @Path("broken")
        public String broken() {
            throw new WebApplicationException(502);
        }

        @Override
        public void filter(ContainerRequestContext request, ContainerResponseContext response) {
            response.getHeaders().add("Current", current());
        }
    }

    private void start() {
        builder.requestIds(true)
                .accessLog(AccessLogOptions.toSink(
                                lines -> Channels.newChannel(log).write(lines))
                        .json(true))
                .rootPath("/v1")
                .tracing(Tracing.with(OpenTelemetrySdk.builder()
                        .setTracerProvider(SdkTracerProvider.builder()
                                .addSpanProcessor(SimpleSpanProcessor.create(spans))
                                .build())
                        .setPropagators(ContextPropagators.create(W3CTraceContextPropagator.getInstance()))
                        .build()));
        serve(new Items());
    }

    private List<JsonNode> lines() throws IOException {
        server.close();
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(log.toByteArray())
                .readAll();
    }

    @ParameterizedTest
    @CsvSource({"7, {id}, true", "loop, loop, true", "later, later, false", "timeout, timeout, true"})
    void oneSpanAndOneIdAreCurrentWhereverTheRequestRuns(String path, String route, boolean inBody) throws IOException {
        start();
        RawReply reply = call("GET /v1/items/" + path, null, "traceparent: 00-" + TRACE + "-b7ad6b7169203331-01");
        JsonNode line = lines().get(0);
        assertThat(spans.getFinishedSpanItems()).singleElement().satisfies(span -> {
            String expected = reply.header("X-Request-Id") + " " + TRACE + " " + span.getSpanId();
            assertThat(List.of(span.getName(), span.getKind().name(), span.getParentSpanId()))
                    .containsExactly("GET /v1/items/" + route, "SERVER", "b7ad6b7169203331");
            assertThat(reply.header("Current")).isEqualTo(expected);
            assertThat(reply.text().endsWith(expected)).isEqualTo(inBody);
        });
        assertThat(line.get("requestId").asText()).isEqualTo(reply.header("X-Request-Id"));
        assertThat(line.get("traceId").asText()).isEqualTo(TRACE);
    }

    @Test
    void errorsHaveSpansWhoseNamesHoldNoTextOfTheClients() throws IOException {
        start();
        Stream.of("GET /v1/items/broken", "GET /elsewhere", "BREW /v1/items/1").forEach(request -> call(request, null));
        assertThat(lines()).hasSize(3);
        assertThat(spans.getFinishedSpanItems())
                .map(span -> span.getName() + " "
                        + span.getAttributes().get(AttributeKey.longKey("http.response.status_code")) + " "
                        + span.getStatus().getStatusCode())
                .containsExactlyInAnyOrder("GET /v1/items/broken 502 ERROR", "GET 404 UNSET", "HTTP 405 UNSET");
        assertThat(spans.getFinishedSpanItems()).map(SpanData::getTraceId).doesNotHaveDuplicates();
    }

    @Test
    void aPlainIdIsKeptAndAnyOtherReplaced() {
        start();
        assertThat(get("/v1/items/1", "X-Request-Id: from-nginx")).startsWith("200 from-nginx from-nginx ");
        for (String odd : List.of("a\"b", "x".repeat(129), "")) {
            RawReply reply = call("GET /v1/items/1", null, "X-Request-Id: " + odd);
            assertThat(UUID.fromString(reply.header("X-Request-Id")).version()).isEqualTo(4);
            assertThat(reply.text()).startsWith(reply.header("X-Request-Id"));
        }
    }

    @Test
    void theAccessLogIsJsonWhateverAClientSends() throws IOException {
        start();
        SplittableRandom random = new SplittableRandom(6);
        List<String> agents = Stream.concat(
                        Stream.of("Zoë", "\"},{\"a\":\"\\", "報告 😀"),
                        Stream.generate(() -> "a"
                                        + random.ints(8, 0x21, 0x7ff)
                                                .filter(c -> c != 0x7f)
                                                .mapToObj(Character::toString)
                                                .collect(Collectors.joining()))
                                .limit(100))
                .toList();
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            for (String agent : agents) {
                socket.getOutputStream()
                        .write(("GET /v1/items/1?a=b HTTP/1.1\r\nHost: a\r\nUser-Agent: " + agent + "\r\n\r\n")
                                .getBytes(UTF_8));
            }
            socket.getOutputStream()
                    .write("GET /v1/items/1 HTTP/1.1\r\nHost: a\r\nUser-Agent: Zoë\r\n\r\n\u0001\"\r\n\r\n"
                            .getBytes(ISO_8859_1));
            socket.getInputStream().readAllBytes();
        }
        List<JsonNode> lines = lines();
        assertThat(lines)
                .map(line -> line.path("userAgent").asText())
                .containsExactlyElementsOf(
                        Stream.concat(agents.stream(), Stream.of("Zoë", "")).toList());
        assertThat(log.toString(UTF_8).lines().findFirst().orElseThrow())
                .matches("\\{\"timestamp\":\"[-\\d]{10}T[:\\d]{8}\\.\\d{3}Z\",.*\"requestTime\":\\d+\\.\\d{3},.*")
                .contains(
                        "\"uri\":\"/v1/items/1\",\"pathQuery\":\"/v1/items/1?a=b\"",
                        "\"route\":\"/items/{id}\",\"status\":200");
    }

    @Test
    void aPatternInTheShapeOfJsonStopsTheStart() {
        builder.accessLog(
                AccessLogOptions.toSink(Channels.newChannel(log)::write).pattern("{\"agent\":\"%i{User-Agent}\"}"));
        assertThatThrownBy(() -> serve(new Items())).hasMessageContaining("json(true)");
    }
}
