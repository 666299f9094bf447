package dev.fairing.testkit;

import static dev.fairing.testkit.RawClient.request;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.core.exchange.ResponseHead;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@link Exchange} promises, over real sockets. Every transport's tests extend this class. */
public abstract class ExchangeContract {
    /** A copy of a {@link FinishedExchange}. */
    public record Finished(String target, int status, long bytes) {}

    private static final ResponseHead OK = ResponseHead.of(200);
    private static final int HUGE = 200 * 1024 * 1024;

    /** What a handler does on a worker. */
    protected interface Script {
        void run(Exchange exchange) throws Exception;
    }

    protected final BlockingQueue<Finished> finished = new LinkedBlockingQueue<>();
    private final BlockingQueue<Exception> thrown = new LinkedBlockingQueue<>();

    /** Starts the transport on loopback, to be stopped after the test, and returns its port. */
    protected abstract int start(ExchangeHandler handler, ExchangeListener listener) throws Exception;

    protected final int handle(ExchangeHandler handler) throws Exception {
        return start(handler, done -> finished.add(new Finished(done.target(), done.status(), done.bodyBytes())));
    }

    protected final int serve(Script script) throws Exception {
        return handle(exchange -> exchange.dispatch(() -> {
            try {
                script.run(exchange);
            } catch (Exception e) {
                thrown.add(e);
                exchange.abort();
            }
        }));
    }

    protected static void answer(Exchange exchange, String text) {
        exchange.send(OK, text.getBytes(ISO_8859_1), text.length());
    }

    protected static void echo(Exchange exchange) throws IOException {
        answer(exchange, new String(exchange.body().readAllBytes(), ISO_8859_1));
    }

    @Test
    void theRequestIsOfferedAsItWasSent() throws Exception {
        int port = serve(e -> answer(
                e,
                String.join(
                        "|",
                        e.method(),
                        e.path(),
                        e.query(),
                        e.scheme(),
                        e.authority(),
                        e.header("X-A"),
                        e.headers("x-a").toString(),
                        e.headers("none").toString())));
        assertThat(RawClient.call(port, "PUT /a%20b;m=1?q=%41+", "", "x-a: 1", "X-A: 2, 3")
                        .text())
                .isEqualTo("PUT|/a%20b;m=1|q=%41+|" + (RawClient.tlsOf(port) == null ? "http" : "https")
                        + "|test|1|[1, 2, 3]|[]");
    }

    @Test
    void aWholeReplyHasALengthAndADateAndIsReported() throws Exception {
        RawReply reply = RawClient.call(serve(e -> answer(e, "hello")), "GET /x?y", null);
        assertThat(reply.header("Content-Length")).isEqualTo("5");
        assertThat(DateTimeFormatter.RFC_1123_DATE_TIME.parse(requireNonNull(reply.header("Date")), Instant::from))
                .isBetween(Instant.now().minusSeconds(60), Instant.now());
        assertThat(finished.take()).isEqualTo(new Finished("/x?y", 200, 5));
    }

    @Test
    void repliesThatHaveNoBodyLeaveTheConnectionInStep() throws Exception {
        int port =
                serve(e -> e.send(ResponseHead.of(Integer.parseInt(e.path().substring(1))), "body".getBytes(UTF_8), 4));
        try (RawClient client = new RawClient(port)) {
            assertThat(client.send(request("HEAD /200", null)).readHead().header("Content-Length"))
                    .isEqualTo("4");
            assertThat(client.send(request("GET /204", null)).readHead().header("Content-Length"))
                    .isNull();
            assertThat(client.send(request("GET /304", null)).readHead().status())
                    .isEqualTo(304);
            assertThat(client.send(request("GET /200", null)).read().summary()).isEqualTo("200 body");
        }
    }

    @Test
    void textInAHeaderCannotStartAnother() throws Exception {
        RawReply reply = RawClient.call(
                serve(e -> e.send(ResponseHead.of(200, "X-Name", "a\r\nSet-Cookie: b"), new byte[0], 0)),
                "GET /",
                null);
        assertThat(reply.header("Set-Cookie")).isNull();
        assertThat(reply.header("X-Name")).isEqualTo("a  Set-Cookie: b");
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws Exception {
        int port = serve(e -> {
            Thread.sleep(e.path().endsWith("0") ? 5 : 0);
            echo(e);
        });
        try (RawClient client = new RawClient(port)) {
            client.send(IntStream.range(0, 300)
                    .mapToObj(i -> request("POST /" + i, "n" + i))
                    .collect(Collectors.joining()));
            for (int i = 0; i < 300; i++) {
                assertThat(client.read().text()).isEqualTo("n" + i);
            }
        }
    }

    @Test
    void aChunkedBodyIsReadWhole() throws Exception {
        try (RawClient client = new RawClient(serve(ExchangeContract::echo))) {
            client.send(request("POST /", null, "Transfer-Encoding: chunked") + "3\r\nabc\r\n")
                    .send("2\r\nde\r\n0\r\n\r\n");
            assertThat(client.read().text()).isEqualTo("abcde");
        }
    }

    @Test
    void aClientThatHasShutItsSideDownStillGetsItsReply() throws Exception {
        try (RawClient client = new RawClient(serve(e -> {
            Thread.sleep(50);
            echo(e);
        }))) {
            assertThat(client.send(request("POST /", "abc"))
                            .shutdownOutput()
                            .read()
                            .text())
                    .isEqualTo("abc");
            assertThat(client.isClosedByServer()).isTrue();
        }
    }

    @Test
    void aClientThatShutsDownBehindABodyThatIsNotYetReadStillGetsItsReply() throws Exception {
        CountDownLatch sent = new CountDownLatch(1);
        int port = serve(e -> {
            sent.await();
            Thread.sleep(200);
            answer(e, Integer.toString(e.body().readAllBytes().length));
        });
        try (RawClient client = new RawClient(port)) {
            client.send(RawClient.request("PUT /", "b".repeat(100_000))).shutdownOutput();
            sent.countDown();
            assertThat(client.read().text()).isEqualTo("100000");
        }
    }

    @Test
    void aBodyThatEndsEarlyFailsItsReader() throws Exception {
        try (RawClient client = new RawClient(serve(ExchangeContract::echo))) {
            client.send(request("POST /", null, "Content-Length: 10") + "abc").shutdownOutput();
            assertThat(thrown.take()).isInstanceOf(RequestBodyException.class);
        }
    }

    @Test
    void continueIsSentWhenTheBodyIsFirstRead() throws Exception {
        try (RawClient client = new RawClient(serve(ExchangeContract::echo))) {
            assertThat(client.send(request("PUT /", null, "Expect: 100-continue", "Content-Length: 2"))
                            .readHead()
                            .status())
                    .isEqualTo(100);
            assertThat(client.send("ab").read().summary()).isEqualTo("200 ab");
        }
    }

    @Test
    void aBodyThatIsNotWantedIsNotAskedFor() throws Exception {
        try (RawClient client = new RawClient(serve(e -> ErrorReplies.send(e, 404, "no")))) {
            assertThat(client.send(request("PUT /", null, "Expect: 100-continue", "Content-Length: 2"))
                            .read()
                            .status())
                    .isEqualTo(404);
            assertThat(client.isClosedByServer()).isTrue();
        }
    }

    @Test
    void anUnreadBodyIsNotTakenForTheNextRequest() throws Exception {
        String smuggled = request("GET /smuggled", null);
        try (RawClient client = new RawClient(serve(e -> answer(e, e.path())))) {
            client.send(request("POST /first", smuggled) + request("GET /second", null));
            assertThat(client.read().text()).isEqualTo("/first");
            assertThat(client.read().text()).isEqualTo("/second");
        }
    }

    @Test
    void http10StaysOpenOnlyIfAskedToAndTheLengthIsKnown() throws Exception {
        int port = serve(e -> {
            if (e.path().equals("/whole")) {
                answer(e, "whole");
                return;
            }
            OutputStream out = e.stream(OK);
            out.write("streamed".getBytes(UTF_8));
            out.close();
        });
        try (RawClient client = new RawClient(port)) {
            assertThat(client.send("GET /whole HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n")
                            .read()
                            .header("Connection"))
                    .isEqualToIgnoringCase("keep-alive");
            RawReply streamed = client.send("GET /stream HTTP/1.0\r\nConnection: keep-alive\r\n\r\n")
                    .read();
            assertThat(streamed.header("Transfer-Encoding")).isNull();
            assertThat(streamed.text()).isEqualTo("streamed");
        }
        try (RawClient client = new RawClient(port)) {
            assertThat(client.send("GET /whole HTTP/1.0\r\n\r\n").read().text()).isEqualTo("whole");
            assertThat(client.isClosedByServer()).isTrue();
        }
    }

    @Test
    void theDefaultJdkClientIsServedThoughItAsksToUpgrade() throws Exception {
        int port = serve(ExchangeContract::echo);
        SSLContext tls = RawClient.tlsOf(port);
        URI uri = URI.create((tls == null ? "http" : "https") + "://127.0.0.1:" + port + "/");
        for (String body : List.of("ten bytes.", "x".repeat(1 << 20))) {
            var post = java.net.http.HttpRequest.newBuilder(uri)
                    .POST(java.net.http.HttpRequest.BodyPublishers.ofString(body))
                    .build();
            assertThat(java.net.http.HttpClient.newBuilder()
                            .sslContext(tls == null ? SSLContext.getDefault() : tls)
                            .build()
                            .send(post, java.net.http.HttpResponse.BodyHandlers.ofString())
                            .body())
                    .isEqualTo(body);
        }
    }

    @Test
    void aWriterWaitsForASlowReaderAndAllBytesArrive() throws Exception {
        AtomicLong written = new AtomicLong();
        try (RawClient client = new RawClient(serve(e -> pour(e, written)))) {
            RawReply head = client.send(request("GET /", null)).readHead();
            assertThat(settled(written)).isLessThan(HUGE / 4);
            assertThat(client.readBody(head, OutputStream.nullOutputStream())).isEqualTo(HUGE);
            assertThat(finished.take().bytes()).isEqualTo(HUGE);
        }
    }

    @Test
    void aWriterIsWokenWhenItsReaderVanishes() throws Exception {
        AtomicLong written = new AtomicLong();
        RawClient client = new RawClient(serve(e -> pour(e, written)));
        client.send(request("GET /", null)).readHead();
        settled(written);
        client.reset();
        assertThat(thrown.take()).isInstanceOf(IOException.class);
        assertThat(finished.take().bytes()).isBetween(1L, written.get());
    }

    @Test
    void aSenderWaitsForASlowResourceAndAllBytesArrive() throws Exception {
        CountDownLatch read = new CountDownLatch(1);
        AtomicLong sent = new AtomicLong();
        try (RawClient client = new RawClient(serve(e -> {
            read.await();
            answer(e, Long.toString(e.body().transferTo(OutputStream.nullOutputStream())));
        }))) {
            client.send(request("PUT /", null, "Content-Length: " + HUGE));
            Thread sender = new Thread(() -> {
                for (String piece = "x".repeat(65536); sent.get() < HUGE; sent.addAndGet(piece.length())) {
                    client.send(piece);
                }
            });
            sender.start();
            assertThat(settled(sent)).isLessThan(HUGE / 4);
            read.countDown();
            assertThat(client.read().text()).isEqualTo(Integer.toString(HUGE));
            sender.join();
        }
    }

    @Test
    void aReaderIsWokenWhenItsSenderVanishes() throws Exception {
        CountDownLatch reading = new CountDownLatch(1);
        RawClient client = new RawClient(serve(e -> {
            reading.countDown();
            echo(e);
        }));
        client.send(request("PUT /", null, "Content-Length: 10") + "abc");
        reading.await();
        client.reset();
        assertThat(thrown.take()).isInstanceOf(IOException.class);
        assertThat(finished.take().bytes()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET /abort HTTP/1.1", "GET /abort HTTP/1.0", "GET /short HTTP/1.1"})
    void aTornReplyDoesNotLookWhole(String line) throws Exception {
        int port = serve(e -> {
            OutputStream out =
                    e.stream(e.path().equals("/short") ? ResponseHead.of(200, "Content-Length", "200000") : OK);
            out.write(new byte[100_000]);
            if (e.path().equals("/short")) {
                out.close();
            }
            e.abort();
        });
        try (RawClient client = new RawClient(port)) {
            client.send(line + "\r\nHost: test\r\n\r\n");
            assertThatThrownBy(client::read)
                    .isInstanceOf(UncheckedIOException.class)
                    .cause()
                    .isNotInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void aReplyCanComeLaterFromAnotherThread() throws Exception {
        int port = serve(e -> {
            Future<?> unused = e.schedule(() -> answer(e, "may block: " + e.mayBlock()), 20, TimeUnit.MILLISECONDS);
        });
        assertThat(RawClient.call(port, "GET /", null).text()).isEqualTo("may block: true");
    }

    private static void pour(Exchange exchange, AtomicLong written) throws IOException {
        OutputStream out = exchange.stream(OK);
        for (byte[] piece = new byte[65536]; written.get() < HUGE; ) {
            written.addAndGet(piece.length);
            out.write(piece);
        }
        out.close();
    }

    /** Waits until a count has started and stopped. */
    private static long settled(AtomicLong count) throws InterruptedException {
        for (long before = 0; before == 0 || before != count.get(); Thread.sleep(300)) {
            before = count.get();
        }
        return count.get();
    }
}
