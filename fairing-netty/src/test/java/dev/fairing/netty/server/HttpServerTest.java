package dev.fairing.netty.server;

import static dev.fairing.testkit.RawClient.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.workers.Workers;
import dev.fairing.testkit.ExchangeContract;
import dev.fairing.testkit.RawClient;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The contract of every transport, and what is particular to this one: refusals, timeouts, threads and stopping. */
@Tag("thorough")
class HttpServerTest extends ExchangeContract {
    @RegisterExtension
    final LocalServer server = new LocalServer();

    @Override
    protected int start(ExchangeHandler handler, ExchangeListener listener) throws IOException {
        return server.start(handler, listener);
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                Arguments.of(400, "nonsense\r\n\r\n"),
                Arguments.of(400, "GET / HTTP/1.1\r\n\r\n"),
                Arguments.of(400, request("GET /", null, "Host: other")),
                Arguments.of(400, "GET / HTTP/1.1\r\nHost: a/b\r\n\r\n"),
                Arguments.of(400, request("GET no-slash", null)),
                Arguments.of(400, request("GET *", null)),
                Arguments.of(501, request("CONNECT test:443", null)),
                Arguments.of(400, request("GET /", null, "Bad Name: x")),
                Arguments.of(400, request("POST /", "a", "Content-Length: 2")),
                Arguments.of(400, request("POST /", null, "Content-Length: -1")),
                Arguments.of(400, request("POST /", "0\r\n\r\n", "Transfer-Encoding: chunked")),
                Arguments.of(501, request("POST /", null, "Transfer-Encoding: gzip, chunked")),
                Arguments.of(505, "GET / HTTP/2.0\r\nHost: a\r\n\r\n"),
                Arguments.of(417, request("GET /", null, "Expect: much")),
                Arguments.of(414, request("GET /" + "a".repeat(9000), null)),
                Arguments.of(431, request("GET /", null, "X: " + "a".repeat(17000))),
                Arguments.of(431, request("GET /", null, "X: 1\r\n".repeat(300).strip())));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("refused")
    void aBadRequestIsRefusedInJsonReportedAndCutOff(int status, String text) throws Exception {
        try (RawClient client = new RawClient(serve(e -> answer(e, "served")))) {
            assertThat(client.send(text + request("GET /next", null)).read().summary())
                    .startsWith(status + " {\"code\":" + status + ",\"message\":");
            assertThat(client.isClosedByServer()).isTrue();
        }
        assertThat(finished.take().status()).isEqualTo(status);
    }

    @Test
    void seededGarbageGetsAReplyOrAClosedConnectionAndNeverHangs() throws Exception {
        int port = serve(ExchangeContract::echo);
        String sound = request("POST /a?b", null, "Transfer-Encoding: chunked", "X: y") + "3\r\nabc\r\n0\r\n\r\n";
        Random random = new Random(7);
        for (int i = 0; i < 300; i++) {
            char[] text = sound.toCharArray();
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                text[random.nextInt(text.length)] = (char) random.nextInt(256);
            }
            try (RawClient client = new RawClient(port)) {
                assertThat(client.send(new String(text)).shutdownOutput().read().status())
                        .isIn(200, 400, 501, 505);
            } catch (UncheckedIOException closed) {
                assertThat(closed).hasCauseInstanceOf(EOFException.class);
            }
        }
    }

    @Test
    void aQuestionAboutTheWholeServerIsAnsweredByTheServer() throws Exception {
        assertThat(RawClient.call(serve(e -> answer(e, "handler")), "OPTIONS *", null)
                        .summary())
                .isEqualTo("200");
    }

    @Test
    void anAbsoluteTargetGivesTheAuthority() throws Exception {
        int port = serve(e -> answer(e, e.authority() + " " + e.path() + " " + e.query()));
        assertThat(RawClient.call(port, "GET http://other:81?q", null).text()).isEqualTo("other:81 / q");
    }

    @Test
    void aSilentClientIsTimedOutAtEveryStage() throws Exception {
        server.limits.idleTimeout = Duration.ofMillis(200);
        int port = serve(e -> {
            try {
                echo(e);
            } catch (RequestBodyException slow) {
                ErrorReplies.send(e, slow.status(), "slow");
            }
        });
        try (RawClient idle = new RawClient(port);
                RawClient head = new RawClient(port).send("GET /head HTTP/1.1\r\nHo");
                RawClient body = new RawClient(port).send(request("PUT /body", null, "Content-Length: 5"))) {
            assertThat(idle.isClosedByServer()).isTrue();
            assertThat(head.read().status()).isEqualTo(408);
            assertThat(body.read().status()).isEqualTo(408);
            assertThat(body.isClosedByServer()).isTrue();
        }
        assertThat(List.of(finished.take().target(), finished.take().target()))
                .containsExactlyInAnyOrder("/head", "/body");
    }

    @Test
    void aStalledReaderIsCutOffButASlowResourceIsNot() throws Exception {
        server.limits.idleTimeout = Duration.ofMillis(200);
        int port = serve(e -> {
            Thread.sleep(600);
            e.send(ResponseHead.of(200), new byte[64 << 20], e.path().equals("/small") ? 1 : 64 << 20);
        });
        try (RawClient stalled = new RawClient(port).send(request("GET /large", null))) {
            assertThat(RawClient.call(port, "GET /small", null).bytes()).hasSize(1);
            assertThat(List.of(finished.take(), finished.take())).contains(new Finished("/large", 200, 0));
            server.awaitWarning("writeTimeout");
        }
    }

    @Test
    void pastTheWorkersAndTheirQueueTheAnswerIs503() throws Exception {
        server.workers = Workers.relay("test", 1, 1);
        CountDownLatch release = new CountDownLatch(1);
        int port = serve(e -> {
            release.await();
            answer(e, "done");
        });
        try (RawClient running = new RawClient(port).send(request("GET /", null));
                RawClient queued = new RawClient(port).send(request("GET /", null))) {
            await().until(() -> server.workers.busy() == 1 && server.workers.queued() == 1);
            assertThat(RawClient.call(port, "GET /", null).status()).isEqualTo(503);
            release.countDown();
            assertThat(running.read().text() + queued.read().text()).isEqualTo("donedone");
        }
    }

    @Test
    void aNonBlockingTaskStaysOnTheLoopUnlessItsBodyIsTooLargeToHold() throws Exception {
        int port = handle(e -> e.dispatchNonBlocking(() -> {
            try {
                answer(e, e.mayBlock() + " " + e.body().readAllBytes().length);
            } catch (IOException failure) {
                ErrorReplies.send(e, 400, "unreadable");
            }
        }));
        assertThat(RawClient.call(port, "GET /", null).text()).isEqualTo("false 0");
        assertThat(RawClient.call(port, "PUT /", "x".repeat(60_000)).text()).isEqualTo("false 60000");
        assertThat(RawClient.call(port, "PUT /", "x".repeat(70_000)).text()).isEqualTo("true 70000");
        try (RawClient client = new RawClient(port)) {
            client.send(request("PUT /", null, "Transfer-Encoding: chunked")
                    + ("1000\r\n" + "x".repeat(4096) + "\r\n").repeat(100) + "0\r\n\r\n");
            assertThat(client.read().text()).isEqualTo("true 409600");
            assertThat(client.send(request("PUT /", null, "Transfer-Encoding: chunked") + "zz\r\n")
                            .read()
                            .status())
                    .isEqualTo(400);
        }
    }

    @Test
    void anInterruptedThreadStillReadsAndWritesWholeBodiesAndKeepsItsFlag() throws Exception {
        int port = serve(e -> {
            Thread.currentThread().interrupt();
            try (OutputStream out = e.stream(ResponseHead.of(200))) {
                out.write(e.body().readAllBytes());
                out.write(Thread.currentThread().isInterrupted() ? '!' : '?');
            }
        });

        assertThat(RawClient.call(port, "PUT /", "x".repeat(4 << 20)).text())
                .hasSize((4 << 20) + 1)
                .endsWith("!");
    }

    @Test
    void aTaskOnTheLoopLeavesNoInterruptToTheNext() throws Exception {
        int port = handle(e -> e.dispatchNonBlocking(() -> {
            answer(e, Boolean.toString(Thread.currentThread().isInterrupted()));
            Thread.currentThread().interrupt();
        }));

        try (RawClient client = new RawClient(port).send(request("GET /", null).repeat(3))) {
            assertThat(Stream.generate(() -> client.read().text()).limit(3)).containsOnly("false");
        }
    }

    @Test
    void thousandsOfPipelinedRequestsOnTheLoopDoNotNest() throws Exception {
        try (RawClient client = new RawClient(handle(e -> answer(e, "a")))) {
            client.send(request("GET /", null).repeat(5000));
            for (int i = 0; i < 5000; i++) {
                assertThat(client.read().text()).isEqualTo("a");
            }
        }
    }

    @Test
    void aWaitingExchangeHearsThatItsClientIsGone() throws Exception {
        CountDownLatch parked = new CountDownLatch(1);
        RawClient client = new RawClient(serve(e -> {
            e.onDisconnect(e::abort);
            parked.countDown();
        }));
        client.send(request("GET /poll", null));
        parked.await();
        client.reset();
        assertThat(finished.take()).isEqualTo(new Finished("/poll", 499, 0));
    }

    @Test
    void stoppingFinishesWhatHasBegunAndClosesTheRest() throws Exception {
        CountDownLatch release = new CountDownLatch(1);
        int port = serve(e -> {
            release.await();
            answer(e, "done");
        });
        try (RawClient idle = new RawClient(port);
                RawClient busy = new RawClient(port).send(request("GET /", null))) {
            await().until(() -> server.workers.busy() == 1);
            Thread stopping = new Thread(() -> server.stop(Duration.ofSeconds(60)));
            stopping.start();
            assertThat(idle.isClosedByServer()).isTrue();
            assertThatThrownBy(() -> new RawClient(port)).hasCauseInstanceOf(ConnectException.class);
            release.countDown();
            assertThat(busy.read().text()).isEqualTo("done");
            assertThat(busy.isClosedByServer()).isTrue();
            stopping.join();
        }
        assertThat(finished).containsExactly(new Finished("/", 200, 4));
    }

    @Test
    void aRequestThatOutlastsTheGracePeriodIsCutOffAndStillReported() throws Exception {
        try (RawClient client = new RawClient(serve(e -> Thread.sleep(60_000))).send(request("GET /stuck", null))) {
            await().until(() -> server.workers.busy() == 1);
            server.stop(Duration.ofMillis(50));
            assertThat(client.read().summary()).startsWith("503 ").contains("stopping");
            assertThat(client.isClosedByServer()).isTrue();
        }
        assertThat(finished).singleElement().extracting(Finished::status).isEqualTo(503);
    }
}
