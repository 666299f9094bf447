package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.testkit.RawClient.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.servlet.Filter;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What a transport owes its clients, on each of the ways from a socket to the engine. */
@ParameterizedClass
@EnumSource(HttpCasesTest.Transport.class)
@Tag("thorough")
class HttpCasesTest extends ServiceTest {
    enum Transport {
        SERVLET,
        BRIDGE,
        DIRECT_BEHIND_A_FILTER,
        DIRECT
    }

    private static final int HUGE = 200 << 20;

    @Parameter
    Transport transport;

    private final Streams streams = new Streams();
    private int port;

    @Path("/streams")
    public static class Streams {
        final AtomicLong written = new AtomicLong();
        final BlockingQueue<IOException> failures = new LinkedBlockingQueue<>();

        @POST
        public String count(InputStream body) throws IOException {
            try {
                return Long.toString(body.transferTo(OutputStream.nullOutputStream()));
            } catch (IOException e) {
                failures.add(e);
                throw e;
            }
        }

        @GET
        public StreamingOutput pour(@QueryParam("n") long n, @QueryParam("interrupt") boolean interrupt) {
            if (interrupt) {
                Thread.currentThread().interrupt();
            }
            return out -> {
                try {
                    for (byte[] piece = new byte[1 << 16]; written.get() < n; written.addAndGet(piece.length)) {
                        out.write(piece);
                    }
                } catch (IOException e) {
                    failures.add(e);
                    throw e;
                }
            };
        }
    }

    @BeforeEach
    void startService() {
        port = start(transport == Transport.SERVLET ? Way.BUNDLE : Way.CONNECTOR, YAML, environment -> {
                    environment.jersey().register(streams);
                    if (transport == Transport.BRIDGE) {
                        environment.getApplicationContext().insertHandler(new LanesTest.Wrapping());
                    } else if (transport == Transport.DIRECT_BEHIND_A_FILTER) {
                        environment
                                .servlets()
                                .addFilter(
                                        "any", (Filter) (request, response, chain) -> chain.doFilter(request, response))
                                .addMappingForUrlPatterns(null, true, "/*");
                    }
                })
                .port();
    }

    @Test
    void continueIsSentOnlyWhenTheBodyIsWanted() {
        try (RawClient known = new RawClient(port)
                        .send(request("POST /streams", null, "Content-Length: 4", "Expect: 100-continue"));
                RawClient unknown = new RawClient(port)
                        .send(request("POST /nowhere", null, "Content-Length: 4", "Expect: 100-continue"))) {
            assertThat(known.readHead().status()).isEqualTo(100);
            assertThat(known.send("body").read().summary()).isEqualTo("200 4");
            assertThat(unknown.read().status()).isEqualTo(404);
        }
    }

    @Test
    void http10StaysOpenOnlyIfAskedToAndTheLengthIsKnown() {
        try (RawClient client = new RawClient(port);
                RawClient unasked = new RawClient(port).send("GET /text HTTP/1.0\r\n\r\n")) {
            RawReply kept = client.send("GET /text HTTP/1.0\r\nConnection: keep-alive\r\n\r\n")
                    .read();
            assertThat(kept.header("Connection") + " " + kept.header("Content-Length"))
                    .isEqualTo("keep-alive 2");
            RawReply streamed = client.send("GET /streams?n=100000 HTTP/1.0\r\nConnection: keep-alive\r\n\r\n")
                    .read();
            assertThat(streamed.header("Transfer-Encoding")).isNull();
            assertThat(streamed.bytes()).hasSize(2 << 16);
            assertThat(unasked.read().status()).isEqualTo(200);
            assertThat(unasked.isClosedByServer()).isTrue();
        }
    }

    @Test
    void aWriterWaitsForASlowReaderAndAllBytesArrive() {
        try (RawClient client = new RawClient(port).send(request("GET /streams?n=" + HUGE, null))) {
            RawReply head = client.readHead();
            await().during(Duration.ofMillis(300)).until(() -> streams.written.get() < HUGE / 4);
            assertThat(client.readBody(head, OutputStream.nullOutputStream())).isEqualTo(HUGE);
        }
    }

    @Test
    void aClientThatVanishesWakesItsWriterOrReader() throws InterruptedException {
        RawClient reader = new RawClient(port).send(request("GET /streams?n=" + HUGE, null));
        reader.readHead();
        reader.reset();
        assertThat(streams.failures.take()).isInstanceOf(EOFException.class);
        RawClient sender =
                new RawClient(port).send(request("POST /streams", null, "Content-Length: 9", "Expect: 100-continue"));
        sender.readHead();
        sender.send("part").close();
        assertThat(streams.failures.take()).isInstanceOf(EOFException.class);
    }

    @Test
    void theDefaultJdkClientIsServedThoughItAsksToUpgrade() throws Exception {
        for (int size : new int[] {10, 1 << 20}) {
            HttpRequest post = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/streams"))
                    .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[size]))
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(post, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .isEqualTo(Integer.toString(size));
        }
    }

    @Test
    void aResourceThatLeavesItsThreadInterruptedStillSendsItsWholeReply() {
        // Jetty's own connector gives up such a reply if it has to wait for the client.
        int size = transport == Transport.SERVLET ? 1 << 16 : 8 << 20;

        assertThat(RawClient.call(port, "GET /streams?interrupt=true&n=" + size, null)
                        .bytes())
                .hasSize(size);
    }

    @Test
    void aStreamThatFailsHalfwayDoesNotLookComplete() {
        assertThatThrownBy(() -> RawClient.call(port, "GET /torn", null)).isInstanceOf(UncheckedIOException.class);
        assertThatThrownBy(() -> RawClient.call(port, "GET /torn", null, "Accept-Encoding: gzip"))
                .isInstanceOf(UncheckedIOException.class);
    }
}
