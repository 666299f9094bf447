package dev.fairing.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.standalone.providers.ProvidersTest;
import dev.fairing.standalone.routing.MatchingTest;
import dev.fairing.testkit.RawClient;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The access log, metrics and health checks of a running server. */
class ObservingTest extends ServerTest {
    private final ByteArrayOutputStream written = new ByteArrayOutputStream();

    @Path("/")
    public static class Resource {
        @GET
        @Path("n/{n}")
        public String number(@PathParam("n") int n) {
            return "n" + n;
        }

        @GET
        @Path("me")
        @ProvidersTest.Guarded
        public String me() {
            return "me";
        }

        @GET
        @Path("torn/{n}")
        public StreamingOutput torn() {
            return out -> {
                out.write(new byte[100]);
                out.flush();
                throw new IllegalStateException("expected by the test");
            };
        }
    }

    private int take(ByteBuffer batch, int count) {
        byte[] bytes = new byte[count];
        batch.get(bytes);
        written.writeBytes(bytes);
        return count;
    }

    private AccessLogOptions toMemory() {
        return AccessLogOptions.toSink(batch -> take(batch, batch.remaining()));
    }

    private List<String> linesAfterStop() {
        server.close();
        return written.toString(UTF_8).lines().toList();
    }

    @Test
    void theDefaultLineIsTheCombinedFormatAndTheDuration() {
        builder.accessLog(toMemory());
        serve(Resource.class, ProvidersTest.Login.class);
        assertThat(get("/me?a=\"b", "User: ada", "Referer: r", "User-Agent: u\"\ta"))
                .isEqualTo("200 me");
        assertThat(linesAfterStop())
                .singleElement()
                .asString()
                .matches(
                        "127\\.0\\.0\\.1 - ada \\[\\d\\d/\\w{3}/\\d{4}:\\d\\d:\\d\\d:\\d\\d \\+0000] \\Q\"GET /me?a=\\\"b HTTP/1.1\" 200 2 \"r\" \"u\\\"\\\\E(t|x09)a\" \\d+");
    }

    @Test
    void aSlowSinkSlowsRequestsAndLosesNone() { // L1
        builder.shutdownGracePeriod(Duration.ofSeconds(30))
                .accessLog(AccessLogOptions.toSink(batch -> {
                            LockSupport.parkNanos(20_000_000);
                            return take(batch, batch.remaining());
                        })
                        .bufferSize(4096)
                        .pattern("%U"));
        serve(Resource.class);
        IntStream.range(0, 8).parallel().forEach(part -> {
            try (RawClient client = new RawClient(server.port())) {
                for (int n = part; n < 20_000; n += 8) {
                    assertThat(client.send(RawClient.request("GET /n/" + n, null))
                                    .read()
                                    .text())
                            .isEqualTo("n" + n);
                }
            }
        });
        assertThat(linesAfterStop().stream().sorted().toList())
                .isEqualTo(IntStream.range(0, 20_000)
                        .mapToObj(n -> "/n/" + n)
                        .sorted()
                        .toList());
    }

    @Test
    void eachLineHoldsItsOwnRequestAndWhatWentOverTheWire() { // L2
        builder.accessLog(toMemory().pattern("%U %i{N} %s %b"));
        serve(Resource.class);
        List<String> expected = new ArrayList<>();
        try (RawClient client = new RawClient(server.port())) {
            for (int n = 0; n < 1000; n++) {
                client.send(RawClient.request("GET /n/" + n, null, "N: " + n));
                expected.add("/n/" + n + " " + n + " 200 " + ("n" + n).length());
            }
            client.send(RawClient.request("GET /torn/1000", null, "N: 1000"));
            expected.add("/torn/1000 1000 200 100");
            IntStream.range(0, 1000).forEach(n -> client.read());
            assertThatThrownBy(client::read).hasCauseInstanceOf(EOFException.class);
        }
        assertThat(linesAfterStop()).isEqualTo(expected);
    }

    @Test
    void refusedRequestsAreLoggedWithAsMuchOfTheirTargetAsWasRead() { // L3
        builder.eventLoops(1).accessLog(toMemory().pattern("%s %m %U"));
        serve(Resource.class);
        assertThat(Stream.of("/n/%zz", "/long" + "g".repeat(20_000), "/nowhere")
                        .map(target -> call("GET " + target, null).status()))
                .containsExactly(400, 414, 404);
        assertThat(linesAfterStop())
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line).isEqualTo("400 GET /n/%zz"),
                        line -> assertThat(line).startsWith("414 GET /long" + "g".repeat(8000)),
                        line -> assertThat(line).isEqualTo("404 GET /nowhere"));
    }

    @Test
    void aFullDiskShowsInHealthAndThenWritingResumesWithoutATornLine() { // L5
        AtomicBoolean full = new AtomicBoolean(true);
        builder.adminPort(0)
                .accessLog(AccessLogOptions.toSink(batch -> {
                            if (full.get()) {
                                take(batch, written.size() == 0 ? batch.remaining() / 2 : 0);
                                throw new IOException("No space left on device");
                            }
                            return take(batch, batch.remaining());
                        })
                        .pattern("%U"));
        serve(Resource.class);
        assertThat(get("/n/1")).isEqualTo("200 n1");
        await().untilAsserted(() ->
                assertThat(admin("/healthcheck").summary()).startsWith("500 ").contains("No space left"));
        assertThat(get("/n/2")).isEqualTo("200 n2");
        full.set(false);
        await().until(() -> admin("/healthcheck").status() == 200);
        assertThat(linesAfterStop()).containsExactly("/n/1", "/n/2");
    }

    @Test
    void latencyIsAHistogramByTemplateAndStatusFromTheFirstByte() throws Exception {
        builder.adminPort(0);
        serve(Resource.class, new MatchingTest.Shops());
        Stream.of("/n/1", "/n/2", "/n/x", "/nowhere", "/shops/a/shelves/1/again/again/again/b")
                .forEach(this::get);
        try (RawClient slow = new RawClient(server.port()).send("GET /m")) {
            Thread.sleep(600);
            slow.send("e HTTP/1.1\r\nHost: test\r\n\r\n").read();
        }
        await().untilAsserted(() -> assertThat(admin("/metrics").text())
                .contains(
                        "http_server_requests_seconds_bucket{method=\"GET\",route=\"/n/{n}\",status=\"200\",le=\"+Inf\"} 2",
                        "http_server_requests_seconds_count{method=\"GET\",route=\"/n/{n}\",status=\"404\"} 1",
                        "http_server_requests_seconds_count{method=\"*\",route=\"unmatched\",status=\"404\"} 1",
                        "route=\"/shops/{shop}/shelves/{shelf}/again/{item}\"",
                        "http_server_requests_seconds_bucket{method=\"GET\",route=\"/me\",status=\"200\",le=\"0.1\"} 0",
                        "fairing_workers_busy",
                        "jvm_memory_used_bytes"));
    }

    @Test
    void healthNamesEachCheckAndWhatIsWrong() {
        AtomicBoolean down = new AtomicBoolean();
        builder.adminPort(0).healthCheck("database", () -> {
            if (down.get()) {
                throw new IOException("no \"route\"");
            }
        });
        serve(Resource.class);
        assertThat(admin("/healthcheck").summary())
                .isEqualTo("200 {\"database\":{\"healthy\":true},\"server\":{\"healthy\":true}}");
        down.set(true);
        assertThat(admin("/healthcheck").summary())
                .startsWith("500 {\"database\":{\"healthy\":false,\"message\":\"no \\\"route\\\"\"}");
        assertThat(builder.adminHost).isEqualTo("127.0.0.1");
    }
}
