package dev.fairing.netty.server;

import static dev.fairing.testkit.RawClient.request;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.workers.Workers;
import dev.fairing.testkit.Http2Client;
import dev.fairing.testkit.RawClient;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Too much of everything, and clients that misbehave. */
@Tag("thorough")
class FaultsTest {
    private static final byte[] BODY = "ok".getBytes(US_ASCII);

    @RegisterExtension
    final LocalServer server = new LocalServer();

    private final Queue<Integer> logged = new ConcurrentLinkedQueue<>();
    private final AtomicInteger begun = new AtomicInteger();
    private volatile CountDownLatch gate = new CountDownLatch(0);

    private int start() throws IOException {
        return server.start(
                exchange -> {
                    begun.incrementAndGet();
                    exchange.dispatch(() -> act(exchange));
                },
                done -> logged.add(done.status()));
    }

    private void act(Exchange exchange) {
        try {
            gate.await();
            exchange.body().transferTo(OutputStream.nullOutputStream());
            if (exchange.path().equals("/large")) {
                try (OutputStream out = exchange.stream(ResponseHead.of(200))) {
                    out.write(new byte[8 << 20]);
                }
            } else {
                exchange.send(ResponseHead.of(200), BODY, BODY.length);
            }
        } catch (RequestBodyException e) {
            ErrorReplies.send(exchange, e.status(), "unread");
        } catch (IOException | InterruptedException e) {
            exchange.abort();
        }
    }

    @Test
    void aConnectionPastTheLimitGets503UntilAnotherCloses() throws IOException {
        server.limits.maxConnections = 1;
        int port = start();
        try (RawClient first = new RawClient(port)) {
            assertThat(first.send(request("GET /", null)).read().status()).isEqualTo(200);
            assertThat(RawClient.call(port, "GET /", null).summary())
                    .startsWith("503 ")
                    .contains("too many connections");
        }
        server.awaitWarning("maxConnections");
        await().until(() -> RawClient.call(port, "GET /", null).status() == 200 && logged.contains(503));
    }

    @Test
    void aPipelinedRequestPastTheLimitGets429AfterThoseBeforeIt() throws IOException {
        server.limits.maxPipelinedRequests = 2;
        try (RawClient client =
                new RawClient(start()).send(request("GET /", null).repeat(10))) {
            assertThat(Stream.generate(() -> client.read().status()).limit(4)).containsExactly(200, 200, 200, 429);
            assertThat(client.isClosedByServer()).isTrue();
        }
        assertThat(logged).containsExactly(200, 200, 200, 429);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET / HTTP/1.1\r\nX: ", "PUT / HTTP/1.1\r\nHost: test\r\nContent-Length: 100000\r\n\r\n"})
    void aHeadOrBodyThatTricklesInGets408(String start) throws IOException {
        server.limits.headerTimeout = Duration.ofMillis(400);
        server.limits.bodyTimeout = Duration.ofMillis(400);
        try (RawClient client = new RawClient(start()).send(start)) {
            await().pollInterval(Duration.ofMillis(100))
                    .pollInSameThread()
                    .until(() -> client.send("x") != null && !logged.isEmpty());
            assertThat(client.read().status()).isEqualTo(408);
        }
    }

    @Test
    void tenTimesTooMuchWorkGets503AtOnceAndTheServerRecovers() throws IOException {
        server.workers = Workers.relay("test", 8, 12);
        gate = new CountDownLatch(1);
        int port = start();
        List<RawClient> clients = Stream.generate(() -> new RawClient(port).send(request("GET /", null)))
                .limit(200)
                .toList();
        await().until(() -> logged.size() == 180);
        assertThat(logged).containsOnly(503);
        assertThat(server.workers.busy() + server.workers.queued()).isEqualTo(20);
        gate.countDown();
        assertThat(clients)
                .map(client -> client.read().status())
                .filteredOn(status -> status == 200)
                .hasSize(20);
        assertThat(clients)
                .allSatisfy(client -> assertThat(
                                client.send(request("GET /", null)).read().status())
                        .isEqualTo(200));
        clients.forEach(RawClient::close);
    }

    @Test
    void waitingRequestsAreBoundedInBytesAndTheServerRecovers() throws IOException {
        server.limits.maxQueuedBytes = 1 << 20;
        server.workers = Workers.relay("test", 2, 10_000);
        gate = new CountDownLatch(1);
        int port = start();
        String large = request("PUT /", "b".repeat(20_000), "X: " + "h".repeat(8000));
        List<RawClient> clients = Stream.generate(() -> new RawClient(port).send(large))
                .limit(200)
                .toList();

        await().until(() -> logged.size() + server.workers.busy() + server.workers.queued() >= 200);
        assertThat(server.workers.queued()).isBetween(10, (1 << 20) / 16_000);
        server.awaitWarning("maxQueuedBytes");
        gate.countDown();
        assertThat(clients).map(client -> client.read().status()).containsOnly(200, 503);
        clients.forEach(RawClient::close);
        // Were any bytes still counted for each request, these would add up to the limit.
        for (int i = 0; i < 600; i++) {
            assertThat(RawClient.call(port, "PUT /", "b".repeat(20_000)).status())
                    .isEqualTo(200);
        }
    }

    @Test
    void uploadsThatAreRefusedOverHttp2DoNotEndThoseThatWereAdmitted() throws Exception {
        server.limits.maxResets = 300;
        server.workers = Workers.relay("test", 2, 8);
        gate = new CountDownLatch(1);
        try (Http2Client client = new Http2Client(start())) {
            List<Http2Client.Stream> streams = Stream.generate(
                            () -> client.open("PUT /", false).send("b".repeat(100_000), true))
                    .limit(250)
                    .toList();
            await().until(() -> logged.size() == 240);
            gate.countDown();

            for (int i = 0; i < streams.size(); i++) {
                assertThat(streams.get(i).reply()).startsWith(i < 10 ? "200 ok" : "503");
            }
            assertThat(client.goAways).isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void aLoopThatIsStuckIsReportedUntilItMovesAgain() throws IOException {
        gate = new CountDownLatch(1);
        int port = server.start(exchange -> exchange.dispatchNonBlocking(() -> act(exchange)), done -> {});
        try (RawClient client = new RawClient(port).send(request("GET /", null))) {
            assertThat(server.fault()).isEmpty();
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> server.fault().orElse("").contains("event loop has been stuck"));
            gate.countDown();

            assertThat(client.read().status()).isEqualTo(200);
            await().until(() -> server.fault().isEmpty());
        }
    }

    @Test
    void seededDamageToAProxyHeaderNeverHangsAConnection() throws IOException {
        server.proxyProtocol = true;
        int port = start();
        Random random = new Random(12);
        List<String> headers = List.of(
                "PROXY TCP4 192.0.2.7 198.51.100.1 4711 443\r\n",
                "\r\n\r\n\0\r\nQUIT\n\041\021\0\014\300\0\002\007\306\063\144\001\022\147\001\273");
        for (int i = 0; i < 300; i++) {
            char[] header = headers.get(i % 2).toCharArray();
            header[random.nextInt(header.length)] = (char) random.nextInt(256);
            try (RawClient client = new RawClient(port)) {
                assertThat(client.send(new String(header) + request("GET /", null))
                                .shutdownOutput()
                                .read()
                                .status())
                        .isIn(200, 400, 505);
            } catch (UncheckedIOException closed) {
                assertThat(closed.getCause()).isNotInstanceOf(SocketTimeoutException.class);
            }
        }
        server.awaitWarning("PROXY header");
    }

    @Test
    void clientsThatVanishAtSeededPointsLeaveNoWorkerStuck() throws IOException {
        int port = start();
        String upload = request("PUT /large", null, "Transfer-Encoding: chunked")
                + ("4000\r\n" + "u".repeat(0x4000) + "\r\n").repeat(12) + "0\r\n\r\n";
        Random random = new Random(5);
        for (int i = 0; i < 150; i++) {
            RawClient client = new RawClient(port);
            if (random.nextBoolean()) {
                client.send(upload.substring(0, random.nextInt(random.nextBoolean() ? 100 : upload.length())));
            } else if (random.nextBoolean()) {
                client.send(upload).readHead();
            } else {
                client.send(upload + upload.substring(0, random.nextInt(200)));
            }
            if (random.nextBoolean()) {
                client.reset();
            } else {
                client.close();
            }
        }
        await().until(() -> server.workers.busy() + server.workers.queued() == 0 && logged.size() >= begun.get());
        assertThat(RawClient.call(port, "GET /", null).status()).isEqualTo(200);
    }

    @Test
    void aStopUnderLoadAnswersAndLogsEveryRequestThatBegan() throws Exception {
        int port = start();
        AtomicInteger answered = new AtomicInteger();
        List<Thread> clients = Stream.generate(() -> new Thread(() -> {
                    try (RawClient client = new RawClient(port)) {
                        while (client.send(request("PUT /", "body")).read().status() == 200) {
                            answered.incrementAndGet();
                        }
                    } catch (UncheckedIOException closed) {
                        // Every client ends so.
                    }
                }))
                .limit(16)
                .toList();
        clients.forEach(Thread::start);
        await().atMost(Duration.ofSeconds(60)).until(() -> answered.get() > 1000);
        server.stop(Duration.ofSeconds(60));
        for (Thread client : clients) {
            client.join();
        }
        assertThat(logged).hasSize(begun.get()).hasSize(answered.get()).containsOnly(200);
    }

    /** A server in a process of its own, which prints its port. */
    public static void main(String[] args) throws IOException {
        System.out.println(new FaultsTest().start());
    }

    @Test
    void atTheLimitOfOpenFilesItWarnsOnceAndRecovers(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(
                        "sh",
                        "-c",
                        "ulimit -n 200 && exec \"$0\" \"$@\"",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        "--enable-native-access=ALL-UNNAMED",
                        FaultsTest.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Files.readString(output).matches("(?s)(.*\n)?\\d+\n"));
            int port = Integer.parseInt(Files.readString(output)
                    .lines()
                    .reduce((first, last) -> last)
                    .orElseThrow());
            RawClient early = new RawClient(port);
            assertThat(early.send(request("GET /", null)).read().status()).isEqualTo(200);
            // A class in a folder cannot be loaded without a free file, so each kind of write and of end is met
            // beforehand.
            assertThat(early.send(request("GET /large", null)).read().status()).isEqualTo(200);
            await().during(Duration.ofMillis(500))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> early.send(request("GET /", null)).read().status() == 200);
            assertThat(RawClient.call(port, "GET /", null, "Connection: close").status())
                    .isEqualTo(200);
            RawClient.call(port, "GET /", null);
            try (RawClient silent = new RawClient(port)) {
                assertThat(silent.shutdownOutput().isClosedByServer()).isTrue();
            }
            List<RawClient> crowd =
                    Stream.generate(() -> new RawClient(port)).limit(300).toList();
            await().until(() -> Files.readString(output).contains("too many open files"));
            await().during(Duration.ofMillis(2500))
                    .until(() -> early.send(request("GET /", null)).read().status() == 200);
            crowd.forEach(RawClient::close);
            early.close();
            assertThat(RawClient.call(port, "GET /", null).status()).isEqualTo(200);
            assertThat(Files.readAllLines(output))
                    .filteredOn(line -> !line.matches("\\d+"))
                    .singleElement()
                    .asString()
                    .contains("ulimit -n");
        } finally {
            process.destroyForcibly();
        }
    }
}
