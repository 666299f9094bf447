package dev.fairing.tokens;

import static dev.fairing.tokens.Outcome.GRANTED;
import static dev.fairing.tokens.Outcome.OUTCOME_UNKNOWN;
import static dev.fairing.tokens.Outcome.OVERLOADED;
import static dev.fairing.tokens.TokenRequest.query;
import static dev.fairing.tokens.TokenRequest.reduce;
import static dev.fairing.tokens.TokenRequest.register;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.embedded.EmbeddedChannel;
import dev.fairing.shaded.io.netty.handler.codec.CorruptedFrameException;
import dev.fairing.tokens.stock.Answer;
import dev.fairing.tokens.wire.Frames;
import dev.fairing.tokens.wire.Messages;
import dev.fairing.tokens.wire.Proto.Request;
import dev.fairing.tokens.wire.Proto.Response;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server, on plain sockets. */
class ProtocolTest {
    private final Served served = new Served(TokenService.builder());

    @AfterEach
    void close() {
        served.close();
    }

    private static Socket connect(TokenServer server) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        socket.setSoTimeout(30_000);
        return socket;
    }

    private static Request.Builder message(TokenRequest request) {
        return Messages.write(request.command);
    }

    private static void send(Socket socket, TokenRequest request) throws IOException {
        message(request).build().writeDelimitedTo(socket.getOutputStream());
    }

    private static Response read(Socket socket) throws IOException {
        return Response.parseDelimitedFrom(socket.getInputStream());
    }

    private static String field(int number, String bytes) {
        return "" + (char) (number << 3 | 2) + (char) bytes.length() + bytes;
    }

    /** Sends and reads by the numbers alone, as a client does that has never seen our .proto. */
    private static String exchange(Socket socket, String type, int number, String body) throws IOException {
        String message = field(1, type) + field(number, body);
        socket.getOutputStream().write(((char) message.length() + message).getBytes(ISO_8859_1));
        UnknownFieldSet.Builder parsed = UnknownFieldSet.newBuilder();
        parsed.mergeDelimitedFrom(socket.getInputStream());
        UnknownFieldSet reply = parsed.build();
        StringBuilder seen = new StringBuilder(
                reply.getField(1).getLengthDelimitedList().get(0).toStringUtf8());
        for (ByteString bytes : reply.getField(number).getLengthDelimitedList()) {
            UnknownFieldSet fields = UnknownFieldSet.parseFrom(bytes);
            fields.getField(1)
                    .getLengthDelimitedList()
                    .forEach(key -> seen.append(' ').append(key.toStringUtf8()));
            seen.append(' ').append(fields.getField(2).getVarintList());
        }
        return seen.toString();
    }

    @Test
    void aClientThatKnowsOnlyTheFirstFieldsIsServed() throws IOException {
        String key = field(1, "k");
        try (Socket socket = connect(served.server)) {
            assertThat(exchange(socket, "query", 5, key)).isEqualTo("query k [-1]");
            assertThat(exchange(socket, "register", 3, key + "\u0010\u0001")).isEqualTo("register k [1]");
            assertThat(exchange(socket, "register", 3, key + "\u0010\u0005")).isEqualTo("register k []");
            assertThat(exchange(socket, "query", 5, key)).isEqualTo("query k [1]");
            assertThat(exchange(socket, "reduce", 4, key)).isEqualTo("reduce k [1]");
            assertThat(exchange(socket, "reduce", 4, key)).isEqualTo("reduce k []");
            assertThat(exchange(socket, "release", 6, key)).isEqualTo("release k [1]");
            assertThat(exchange(socket, "release", 6, key)).isEqualTo("release k []");
            assertThat(exchange(socket, "steal", 4, key)).isEqualTo("unknown");
            assertThat(exchange(socket, "reduce", 6, key)).isEqualTo("error");
            assertThat(exchange(socket, "query", 5, "")).isEqualTo("error [-1]");
        }
        assertThat(Messages.write(Answer.failed(reduce("k").command, OVERLOADED, ""))
                        .getType())
                .isEqualTo("rateLimited");
        assertThat(Messages.write(Answer.failed(reduce("k").command, OUTCOME_UNKNOWN, ""))
                        .getType())
                .isEqualTo("error");
    }

    @Test
    void aLongPipelineIsAnsweredInOrderAfterItsSenderHasFinished() throws IOException {
        int count = 5 * Frames.MAX_IN_FLIGHT;
        served.expect(register("k", count), GRANTED, count);
        ByteArrayOutputStream frames = new ByteArrayOutputStream();
        for (int i = 0; i < count; i++) {
            message(reduce("k", i % 2).withId("id" + i)).build().writeDelimitedTo(frames);
        }
        try (Socket socket = connect(served.server)) {
            CompletableFuture<?> sending = CompletableFuture.runAsync(() -> {
                try {
                    frames.writeTo(socket.getOutputStream());
                    socket.shutdownOutput();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            InputStream in = new java.io.BufferedInputStream(socket.getInputStream());
            for (int i = 0; i < count; i++) {
                Response reply = Response.parseDelimitedFrom(in);
                assertThat(reply.getId() + reply.getType()).isEqualTo("id" + i + (i % 2 == 0 ? "error" : "reduce"));
            }
            assertThat(in.read()).isEqualTo(-1);
            sending.join();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"8140", "ffffffffffffffffff01", "808080808080", "03ffffff", "030a01ff", "030a0561"})
    void aBadFrameEndsOnlyItsOwnConnectionAndAfterTheEarlierReplies(String hex) throws IOException {
        try (Socket good = connect(served.server);
                Socket bad = connect(served.server)) {
            ByteArrayOutputStream frames = new ByteArrayOutputStream();
            message(register("k", 5)).build().writeDelimitedTo(frames);
            frames.write(HexFormat.of().parseHex(hex));
            message(reduce("k")).build().writeDelimitedTo(frames);
            frames.writeTo(bad.getOutputStream());
            assertThat(read(bad).getRegister().getSuccess()).isTrue();
            assertThat(read(bad).getMessage()).startsWith("A frame is");
            assertThat(read(bad)).isNull();
            send(good, query("k"));
            assertThat(read(good).getRemaining()).isEqualTo(5);
        }
    }

    @Test
    void framesSurviveAnyCutAndNoiseIsOnlyEverRefused() {
        Random random = new Random(3);
        for (int round = 0; round < 500; round++) {
            List<Request> messages = random.ints(5, 0, 300)
                    .mapToObj(length -> message(reduce("k".repeat(length))).build())
                    .toList();
            ByteBuf bytes = Unpooled.buffer();
            messages.forEach(message -> Frames.write(message, bytes));
            boolean noisy = round % 2 == 1;
            for (int i = 0; noisy && i < 5; i++) {
                bytes.setByte(random.nextInt(bytes.writerIndex()), random.nextInt(256));
            }
            EmbeddedChannel channel = new EmbeddedChannel(new Frames(Request.parser()));
            Throwable refusal = org.assertj.core.api.Assertions.catchThrowable(() -> {
                while (bytes.isReadable()) {
                    channel.writeInbound(Unpooled.copiedBuffer(
                            bytes.readSlice(1 + random.nextInt(Math.min(90, bytes.readableBytes())))));
                }
            });
            if (!noisy) {
                assertThat(channel.inboundMessages()).containsExactlyElementsOf(messages);
            } else if (refusal != null) {
                assertThat(refusal).isInstanceOf(CorruptedFrameException.class);
            }
            channel.finishAndReleaseAll();
        }
    }

    @Test
    void aClientThatStopsHalfwayIsDroppedAndAnIdleOneIsNot() throws IOException {
        TokenServerBuilder settings =
                TokenServer.builder(served.service).port(0).secret("open");
        settings.patience = Duration.ofMillis(500);
        Request hello = message(query("k")).setSecret("open").build();
        try (TokenServer server = settings.start();
                Socket idle = connect(server);
                Socket stranger = connect(server);
                Socket halfway = connect(server)) {
            for (Socket known : List.of(idle, halfway)) {
                hello.writeDelimitedTo(known.getOutputStream());
                assertThat(read(known).getType()).isEqualTo("query");
            }
            halfway.getOutputStream().write(9);
            assertThat(read(halfway)).isNull();
            assertThat(read(stranger)).isNull();
            send(idle, query("k"));
            assertThat(read(idle).getType()).isEqualTo("query");
        }
    }

    @Test
    void aClientThatNeverReadsIsNotReadEitherAndIsDropped() throws IOException {
        TokenServerBuilder settings = TokenServer.builder(served.service).port(0);
        settings.patience = Duration.ofMillis(500);
        try (TokenServer server = settings.start();
                Socket deaf = connect(server)) {
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 500_000; i++) {
                            send(deaf, query("k".repeat(500)));
                        }
                    })
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void aConnectionPastTheLimitIsClosed() throws IOException {
        TokenServerBuilder settings = TokenServer.builder(served.service).port(0);
        settings.maxConnections = 1;
        try (TokenServer server = settings.start();
                Socket first = connect(server);
                Socket second = connect(server)) {
            assertThat(read(second)).isNull();
            send(first, query("k"));
            assertThat(read(first).getType()).isEqualTo("query");
        }
    }
}
