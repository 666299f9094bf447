package dev.fairing.netty.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.testkit.Http2Client;
import dev.fairing.testkit.RawClient;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request is over when its handler has finished too, and refusing one HTTP/2 stream harms no other. */
class RequestEndTest {
    private static final byte[] EMPTY = {};

    @RegisterExtension
    final LocalServer server = new LocalServer();

    private final BlockingQueue<String> journal = new LinkedBlockingQueue<>();
    private final Semaphore mayGoOn = new Semaphore(0);

    private int start() throws IOException {
        return server.start(
                exchange -> exchange.dispatch(() -> serve(exchange)),
                finished -> journal.add("over " + finished.target() + " " + finished.status()));
    }

    private void serve(Exchange exchange) {
        try {
            switch (exchange.path()) {
                case "/early" -> {
                    exchange.send(ResponseHead.of(202), EMPTY, 0);
                    mayGoOn.acquireUninterruptibly();
                    journal.add("read " + exchange.body().readAllBytes().length);
                }
                case "/late" -> {
                    journal.add("begun");
                    mayGoOn.acquireUninterruptibly();
                    exchange.send(ResponseHead.of(200), EMPTY, 0);
                }
                case "/throws" -> throw new AssertionError("planned");
                default -> exchange.send(ResponseHead.of(200), EMPTY, 0);
            }
        } catch (IOException e) {
            journal.add("failed");
        }
    }

    @Test
    void aBodyCanBeReadAfterTheReplyAndTheNextRequestWaitsForThat() throws Exception {
        int port = start();
        try (RawClient client = new RawClient(port)) {
            assertThat(client.send(RawClient.request("POST /early", null, "Content-Length: 5"))
                            .read()
                            .status())
                    .isEqualTo(202);
            client.send("hello" + RawClient.request("GET /next", null));
            RawClient.call(port, "GET /other", null);
            assertThat(journal.take()).isEqualTo("over /other 200");
            mayGoOn.release();

            assertThat(List.of(journal.take(), journal.take(), journal.take()))
                    .containsExactly("read 5", "over /early 202", "over /next 200");
        }
    }

    @Test
    void anEarlySuccessDoesNotTellTheClientOfALargeUploadToClose() throws Exception {
        try (RawClient client = new RawClient(start())) {
            client.send(RawClient.request("POST /early", null, "Content-Length: 3000000"));
            assertThat(client.read().header("Connection")).isNull();
            mayGoOn.release();
            client.send("b".repeat(3_000_000));

            assertThat(journal.take()).isEqualTo("read 3000000");
        }
    }

    @Test
    void onHttp2AStopWaitsForAHandlerThatHasReplied() throws Exception {
        try (Http2Client client = new Http2Client(start())) {
            Http2Client.Stream upload = client.open("POST /early", false);
            assertThat(upload.reply()).isEqualTo("202");
            CompletableFuture<Void> stopped = CompletableFuture.runAsync(() -> server.stop(Duration.ofSeconds(30)));
            client.goAways.take();
            upload.send("hello", true);
            mayGoOn.release();
            stopped.get();

            assertThat(journal).containsExactly("read 5", "over /early 202");
        }
    }

    @Test
    void aHandlerThatThrowsGets500AndItsConnectionServesOn() throws Exception {
        try (RawClient client = new RawClient(start())) {
            assertThat(client.send(RawClient.request("GET /throws", null))
                            .read()
                            .status())
                    .isEqualTo(500);
            assertThat(journal.take()).isEqualTo("over /throws 500");
            assertThat(client.send(RawClient.request("GET /next", null)).read().status())
                    .isEqualTo(200);
        }
    }

    /** A client library would hold these streams back itself, so the frames are written by hand. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStreamThatIsOneTooManyOrCrossesAGoAwayIsRefusedAlone(boolean stopping) throws Exception {
        server.limits.maxConcurrentStreams = stopping ? 10 : 2;
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), start())) {
            DataOutputStream out = new DataOutputStream(socket.getOutputStream());
            DataInputStream in = new DataInputStream(socket.getInputStream());
            out.writeBytes("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");
            frame(out, 4, 0, 0, "");
            awaitFrame(in, 4);
            frame(out, 4, 1, 0, "");
            post(out, 1);
            post(out, 3);
            assertThat(List.of(journal.take(), journal.take())).containsOnly("begun");
            CompletableFuture<Void> stopped = CompletableFuture.completedFuture(null);
            if (stopping) {
                stopped = CompletableFuture.runAsync(() -> server.stop(Duration.ofSeconds(30)));
                awaitFrame(in, 7);
            }
            post(out, 5);

            assertThat(awaitFrame(in, 3)).as("the stream that is reset").isEqualTo(5);
            mayGoOn.release(2);
            assertThat(List.of(awaitFrame(in, 1), awaitFrame(in, 1))).containsExactlyInAnyOrder(1, 3);
            stopped.get();
        }
    }

    private static void post(DataOutputStream out, int stream) throws IOException {
        // HPACK for POST, http, /late and an authority.
        frame(out, 1, 4, stream, "\203\206\004\005/late\001\004test");
        frame(out, 0, 1, stream, "hello");
    }

    private static void frame(DataOutputStream out, int type, int flags, int stream, String payload)
            throws IOException {
        out.writeInt(payload.length() << 8 | type);
        out.writeByte(flags);
        out.writeInt(stream);
        out.writeBytes(payload);
    }

    /** Returns the stream of the next frame of this type. */
    private static int awaitFrame(DataInputStream in, int type) throws IOException {
        while (true) {
            int lengthAndType = in.readInt();
            in.readByte();
            int stream = in.readInt();
            in.skipNBytes(lengthAndType >>> 8);
            if ((lengthAndType & 0xff) == type) {
                return stream;
            }
        }
    }
}
