package dev.fairing.netty.server;

import static dev.fairing.testkit.ExchangeContract.Finished;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.shaded.io.netty.handler.codec.http2.Http2Error;
import dev.fairing.testkit.Http2Client;
import dev.fairing.testkit.RawClient;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the contract asks of a transport, in HTTP/2's own terms, and the limits that only it has. */
class Http2Test {
    private static final ResponseHead OK = ResponseHead.of(200);
    private static final int HUGE = 40 << 20;

    @RegisterExtension
    final LocalServer server = new LocalServer();

    private final BlockingQueue<Finished> finished = new LinkedBlockingQueue<>();
    private final BlockingQueue<Exception> thrown = new LinkedBlockingQueue<>();
    private final AtomicLong written = new AtomicLong();
    private final CountDownLatch release = new CountDownLatch(1);
    private Http2Client client;

    private void connect() throws IOException {
        client = new Http2Client(server.start(
                exchange -> exchange.dispatch(() -> {
                    try {
                        act(exchange);
                    } catch (Exception e) {
                        thrown.add(e);
                        if (e instanceof RequestBodyException body) {
                            ErrorReplies.send(exchange, body.status(), "unread");
                        }
                        exchange.abort();
                    }
                }),
                done -> finished.add(new Finished(done.target(), done.status(), done.bodyBytes()))));
    }

    private void act(Exchange exchange) throws Exception {
        switch (exchange.path()) {
            case "/echo" -> answer(exchange, new String(exchange.body().readAllBytes(), ISO_8859_1));
            case "/held" -> {
                release.await();
                answer(exchange, "read " + exchange.body().readAllBytes().length);
            }
            case "/parked" -> exchange.onDisconnect(exchange::abort);
            case "/torn" -> {
                exchange.stream(OK).write("half".getBytes(ISO_8859_1));
                exchange.abort();
            }
            case "/pour" -> {
                try (OutputStream out = exchange.stream(OK)) {
                    for (byte[] piece = "p".repeat(1 << 16).getBytes(ISO_8859_1);
                            written.get() < HUGE;
                            written.addAndGet(piece.length)) {
                        out.write(piece);
                    }
                }
            }
            default ->
                answer(
                        exchange,
                        String.join(
                                " ",
                                exchange.method(),
                                exchange.authority(),
                                exchange.path(),
                                exchange.query(),
                                exchange.header("Cookie")));
        }
    }

    private static void answer(Exchange exchange, String text) {
        exchange.send(
                ResponseHead.of(200, "X-Mixed", " v ", "Connection", "close"),
                text.getBytes(ISO_8859_1),
                text.length());
    }

    @AfterEach
    void disconnect() {
        client.close();
    }

    @Test
    void theRequestIsOfferedAsItWasSentAndTheReplyHasOnlyWhatHttp2Allows() throws Exception {
        connect();
        Http2Client.Stream stream = client.open("GET /a%20b?q=1", true, "cookie: a=1", "cookie: b=2");
        assertThat(stream.reply()).isEqualTo("200 GET test /a%20b q=1 a=1; b=2");
        assertThat(Arrays.asList(
                        stream.header("x-mixed"), stream.header("connection"), stream.header("content-length")))
                .containsExactly("v", null, "28");
        assertThat(stream.header("date")).endsWith(" GMT");
        assertThat(finished.take()).isEqualTo(new Finished("/a%20b?q=1", 200, 28));
        assertThat(client.call("HEAD /", null)).isEqualTo("200");
        assertThat(client.call("OPTIONS *", null)).isEqualTo("200");
    }

    @Test
    void manyStreamsAtOnceEachGetTheirOwnReply() throws Exception {
        connect();
        List<String> bodies = IntStream.range(0, 100)
                .mapToObj(i -> (i + ",").repeat(i * 500 + 1))
                .toList();
        List<Http2Client.Stream> streams = bodies.stream()
                .map(body -> client.open("PUT /echo", false).send(body, true))
                .toList();
        for (int i = 0; i < bodies.size(); i++) {
            assertThat(streams.get(i).reply().equals("200 " + bodies.get(i)))
                    .as("reply %d", i)
                    .isTrue();
        }
    }

    @Test
    void continueIsSentOnlyIfTheBodyIsWanted() throws Exception {
        connect();
        Http2Client.Stream wanted = client.open("PUT /echo", false, "expect: 100-continue");
        assertThat(wanted.events.take()).isEqualTo("100");
        assertThat(wanted.send("body", true).reply()).isEqualTo("200 body");
        Http2Client.Stream unwanted = client.open("PUT /other", false, "expect: 100-continue");
        assertThat(unwanted.reply()).startsWith("200 PUT");
        assertThat(unwanted.events.take()).isEqualTo("reset NO_ERROR");
    }

    @Test
    void aWriterWaitsForASlowReaderWhileOtherStreamsGoOn() throws Exception {
        connect();
        Http2Client.Stream slow = client.open("GET /pour", true).reading(false);
        await().until(() -> written.get() > 0);
        await().during(Duration.ofMillis(300)).until(() -> written.get() < HUGE / 2);
        assertThat(client.call("PUT /echo", "beside")).isEqualTo("200 beside");
        assertThat(slow.reading(true).reply().length()).isEqualTo("200 ".length() + HUGE);
    }

    @Test
    void aBodyThatIsNotBeingReadHoldsUpNoOther() throws Exception {
        connect();
        Http2Client.Stream held = client.open("PUT /held", false).send("b".repeat(4 << 20), true);
        assertThat(client.call("PUT /echo", "e".repeat(1 << 20))).hasSize(4 + (1 << 20));
        release.countDown();
        assertThat(held.reply()).isEqualTo("200 read " + (4 << 20));
    }

    @Test
    void aTornReplyEndsInAReset() throws Exception {
        connect();
        assertThat(client.call("GET /torn", null)).isEqualTo("200 half reset INTERNAL_ERROR");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aClientThatVanishesFreesEveryWorker(boolean wholeConnection) throws Exception {
        connect();
        List<Http2Client.Stream> streams = List.of(
                client.open("GET /pour", true).reading(false),
                client.open("PUT /echo", false).send("part", false),
                client.open("GET /parked", true));
        await().until(() -> server.workers.busy() == 2
                && written.get() > 0
                && client.call("GET /", null).startsWith("200"));
        if (wholeConnection) {
            client.close();
        } else {
            streams.forEach(Http2Client.Stream::cancel);
        }
        assertThat(List.of(thrown.take(), thrown.take())).allMatch(IOException.class::isInstance);
        await().untilAsserted(() -> assertThat(finished).map(Finished::target).contains("/pour", "/echo", "/parked"));
        await().until(() -> server.workers.busy() == 0);
    }

    @Test
    void aRequestPastALimitIsAnsweredAndLogged() throws Exception {
        connect();
        assertThat(client.call("GET /" + "p".repeat(9000), null)).startsWith("414 {");
        assertThat(client.call("GET /", null, "x: " + "h".repeat(17_000))).startsWith("431 {");
        assertThat(client.call("GET /", null, "host: other")).isEqualTo("reset PROTOCOL_ERROR");
        assertThat(client.call("GET /", null, "x: a\r\nforged: b")).isEqualTo("reset PROTOCOL_ERROR");
        assertThat(List.of(finished.take().status(), finished.take().status())).containsExactly(414, 431);
    }

    @Test
    void aSlowBodyAStalledReaderAndAnIdleConnectionAreTimedOut() throws Exception {
        server.limits.idleTimeout = Duration.ofMillis(400);
        connect();
        client.open("GET /pour", true).reading(false);
        assertThat(client.open("PUT /echo", false).reply()).startsWith("408 ");
        server.awaitWarning("writeTimeout");
        assertThat(client.goAways.take()).isZero();
        client.awaitClose();
    }

    @Test
    void aStreamPastTheLimitIsRefused() throws Exception {
        server.limits.maxConcurrentStreams = 1;
        String preface = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0\0\0\0\4\1\0\0\0\0";
        // HEADERS for GET http://t/, on streams 1 and 3, as no well-behaved client would send them.
        String head = "\0\0\6\1\5\0\0\0%c\u0082\u0086\u0084A\1t";
        int port = server.start(exchange -> {}, done -> {});
        client = new Http2Client(port);
        try (RawClient greedy = new RawClient(port).send(preface + head.formatted(1) + head.formatted(3))) {
            server.awaitWarning("maxConcurrentStreams");
        }
    }

    @Test
    void tooManyResetsCloseTheConnection() throws Exception {
        server.limits.maxResets = 5;
        connect();
        // Just one too many: a write to the closed socket would end the client before it read the GOAWAY.
        List<Http2Client.Stream> streams =
                Stream.generate(() -> client.open("GET /parked", true)).limit(6).toList();
        streams.forEach(Http2Client.Stream::cancel);
        assertThat(client.goAways.take()).isEqualTo(Http2Error.ENHANCE_YOUR_CALM.code());
        client.awaitClose();
        server.awaitWarning("maxResets");
    }

    @Test
    void stoppingSaysSoAndFinishesTheStreamsThatHaveBegun() throws Exception {
        connect();
        Http2Client.Stream held = client.open("GET /held", true);
        await().until(() -> server.workers.busy() == 1);
        CompletableFuture<Void> stopped = CompletableFuture.runAsync(() -> server.stop(Duration.ofSeconds(60)));
        assertThat(client.goAways.take()).isZero();
        release.countDown();
        assertThat(held.reply()).isEqualTo("200 read 0");
        stopped.get();
        assertThat(finished).containsExactly(new Finished("/held", 200, 6));
    }

    @Test
    void aStreamThatOutlastsTheGracePeriodIsCutOffAndStillReported() throws Exception {
        connect();
        Http2Client.Stream held = client.open("GET /held", true);
        await().until(() -> server.workers.busy() == 1);
        server.stop(Duration.ofMillis(50));
        assertThat(held.reply()).startsWith("503 ").contains("stopping");
        assertThat(finished).singleElement().extracting(Finished::status).isEqualTo(503);
    }
}
