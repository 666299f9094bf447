package dev.fairing.standalone.multipart;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fairing.standalone.ServerTest;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MultipartTest extends ServerTest {
    private static final String TYPE = "Content-Type: multipart/form-data; boundary=b";
    private static final String END = "--b--\r\n";

    record Point(int x, int y) {}

    @Path("/")
    public static class Uploads {
        final BlockingQueue<Runnable> later = new LinkedBlockingQueue<>();

        @POST
        @Path("list")
        public String list(List<EntityPart> parts) throws IOException {
            StringJoiner text = new StringJoiner("|");
            for (EntityPart part : parts) {
                text.add(part.getName() + "," + part.getFileName().orElse("-") + "," + part.getMediaType() + ","
                        + part.getContent(String.class));
            }
            return text.toString();
        }

        @POST
        @Path("fields")
        public String fields(
                @FormParam("text") String text,
                @FormParam("n") List<Integer> numbers,
                @FormParam("stream") InputStream stream,
                @FormParam("point") EntityPart point,
                @FormParam("absent") EntityPart absent)
                throws IOException {
            return text + numbers + new String(stream.readAllBytes(), UTF_8) + point.getContent(Point.class) + absent;
        }

        @POST
        @Path("twice")
        public String twice(@FormParam("a") String text, List<EntityPart> parts) throws IOException {
            String first = parts.get(0).getContent(String.class);
            assertThatThrownBy(() -> parts.get(0).getContent(String.class)).isInstanceOf(IllegalStateException.class);
            return text + first;
        }

        @POST
        @Path("echo")
        @Produces("multipart/form-data;boundary=b")
        public List<EntityPart> echo(List<EntityPart> parts) {
            return parts;
        }

        @POST
        @Path("later")
        public void later(@Suspended AsyncResponse response, @FormParam("a") EntityPart part) {
            later.add(() -> {
                try {
                    response.resume(part.getContent(File.class).length());
                } catch (IOException e) {
                    response.resume(e);
                }
            });
        }

        @POST
        @Path("progress")
        @SuppressWarnings("FutureReturnValueIgnored")
        public void progress(@FormParam("a") InputStream content, @Context SseEventSink sink, @Context Sse sse)
                throws IOException {
            try (sink) {
                sink.send(sse.newEvent("begun"));
                sink.send(sse.newEvent("read " + content.readAllBytes().length));
            }
        }

        @GET
        @Path("built")
        public List<EntityPart> built(@QueryParam("file") String file) throws IOException {
            return List.of(
                    EntityPart.withName("point")
                            .content(new Point(1, 2))
                            .mediaType(MediaType.APPLICATION_JSON)
                            .build(),
                    EntityPart.withName("file")
                            .content(file, new ByteArrayInputStream(new byte[] {'z'}))
                            .build());
        }

        @GET
        @Path("wrapped")
        @Produces("multipart/mixed")
        public Response wrapped() throws IOException {
            return Response.ok(built("f")).build();
        }

        @GET
        @Path("plain")
        public Response plain() {
            return Response.ok(List.of("a")).build();
        }
    }

    private final Uploads uploads = new Uploads();

    @TempDir
    File spool;

    @BeforeEach
    void spoolHere() {
        builder.spoolDirectory(spool.toPath());
    }

    @AfterEach
    void noFileIsLeft() {
        await().pollDelay(Duration.ZERO).untilAsserted(() -> assertThat(spool).isEmptyDirectory());
    }

    private static String part(String name, String content, String... headers) {
        return "--b\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n"
                + Arrays.stream(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n" + content
                + "\r\n";
    }

    @Test
    void aListHasEachPartWithItsNameFileAndType() {
        serve(uploads);
        String file =
                "--b \t\r\ncontent-disposition: form-data; filename=\"C:\\K\u00c3\u00b6ln; \\\"x\\\".txt\"; name=f\r\nContent-Type: text/csv\r\n\r\n1\r\n2\r\n";
        String noContent = "--b\r\nContent-Disposition: form-data; name=e\r\n\r\n";
        assertThat(post("/list", "preamble\r\n" + part("a", "") + file + noContent + END + "epilogue", TYPE))
                .isEqualTo("200 a,-,text/plain,|f,C:\\Köln; \"x\".txt,text/csv,1\r\n2|e,-,text/plain,");
        assertThat(post("/list", END, TYPE)).isEqualTo("200");
    }

    @Test
    void formParamsTakePartsStreamsAndConvertedText() {
        serve(uploads);
        String others = part("n", "1")
                + part("stream", "s")
                + part("n", "2")
                + part("text", "K\u00f6ln", "Content-Type: text/plain;charset=ISO-8859-1");
        assertThat(post("/fields", others + part("point", "{\"x\":3}", JSON) + END, TYPE))
                .isEqualTo("200 Köln[1, 2]sPoint[x=3, y=0]null");
        assertThat(post("/fields", others + part("point", "{", JSON) + END, TYPE))
                .startsWith("400");
        assertThat(post("/fields", others + part("point", "{}") + END, TYPE)).startsWith("415");
        assertThat(post("/twice", part("a", "x") + END, TYPE)).isEqualTo("200 xx");
    }

    @Test
    void contentThatResemblesABoundaryComesBackUnchangedAtAnySize() {
        serve(uploads);
        Random random = new Random(3);
        List<String> pieces =
                List.of("\r", "\n", "\r\n-", "\r\n--", "-", "\r\n--c", "x--b", "\0", "\u00ff", "y".repeat(500));
        for (int round = 0; round < 100; round++) {
            StringBuilder body = new StringBuilder();
            for (int parts = random.nextInt(5); parts > 0; parts--) {
                String content = random.ints(random.nextInt(1 << random.nextInt(13)), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining());
                body.append(part("p" + parts, content, "Content-Type: application/octet-stream"));
            }
            assertThat(call("POST /echo", body + END, TYPE).bytes()).isEqualTo((body + END).getBytes(ISO_8859_1));
        }
    }

    @Test
    void contentIsTheSameWhereverTheParsersBufferEnds() {
        serve(uploads);
        String type = "Content-Type: application/octet-stream";
        String tail = Stream.of("-5", "--", "--c\r\n-", "\r", "\n", "", "\r\n--", "x--b\r\n")
                .map(content -> part("a", content, type))
                .collect(Collectors.joining());
        int before = part("a", "", type).length();
        try (RawClient client = new RawClient(server.port())) {
            for (int intoTail = -4; intoTail < tail.length() + END.length(); intoTail++) {
                String body = part("a", "y".repeat(16 * 1024 - before - intoTail), type) + tail + END;
                assertThat(client.send(RawClient.request("POST /echo", body, TYPE))
                                .read()
                                .bytes())
                        .as("cut at %s", intoTail)
                        .isEqualTo(body.getBytes(ISO_8859_1));
            }
        }
    }

    @Test
    void aBodyThatArrivesByteByByteIsTheSame() {
        serve(uploads);
        try (RawClient client = new RawClient(server.port())) {
            client.send(RawClient.request("POST /list", null, TYPE, "Transfer-Encoding: chunked"));
            (part("a", "1\r\n--") + part("b", "2") + END)
                    .chars()
                    .forEach(c -> client.send("1\r\n" + (char) c + "\r\n"));
            assertThat(client.send("0\r\n\r\n").read().summary())
                    .isEqualTo("200 a,-,text/plain,1\r\n--|b,-,text/plain,2");
        }
    }

    @Test
    void aMalformedBodyIsRefusedWithItsCause() {
        serve(uploads);
        assertThat(post("/list", part("a", "x"), TYPE)).startsWith("400").contains("closing boundary");
        assertThat(post("/list", END, "Content-Type: multipart/form-data"))
                .startsWith("400")
                .contains("needs a boundary");
        assertThat(post("/list", "--b\r\n\r\nx\r\n" + END, TYPE))
                .startsWith("400")
                .contains("with a name");
        assertThat(post("/list", part("a\"; name=\"b", "x") + END, TYPE))
                .startsWith("400")
                .contains("more than one name");
        assertThat(post("/list", part("a", "x", "Content-Type: /") + END, TYPE))
                .startsWith("400")
                .contains("no media type");
        assertThat(post("/list", "[]", JSON)).startsWith("415");
    }

    @Test
    void eachLimitAdmitsItsValueAndRefusesMore() {
        builder.maxParts(3).maxSpooledBody(200_000).maxBufferedBody(100);
        serve(uploads);
        assertThat(post("/list", part("a", "").repeat(3) + END, TYPE)).startsWith("200");
        assertThat(post("/list", part("a", "").repeat(4) + END, TYPE))
                .startsWith("413")
                .contains("more than 3 parts");
        assertThat(post("/list", part("a", "", "A: " + "x".repeat(9000)) + END, TYPE))
                .startsWith("413")
                .contains("bytes of headers");
        assertThat(post("/list", part("a", "", "A: x\r\n".repeat(31) + "A: x") + END, TYPE))
                .startsWith("413")
                .contains("32 headers");
        assertThat(post("/list", part("a", "x".repeat(50)).repeat(2) + END, TYPE))
                .startsWith("200");
        assertThat(post("/list", part("a", "x".repeat(51)).repeat(2) + END, TYPE))
                .startsWith("413")
                .contains("into memory");
        assertThat(post("/echo", part("a", "x".repeat(199_000)) + END, TYPE)).startsWith("200");
        assertThat(call("POST /echo", null, TYPE, "Content-Length: 200001").status())
                .isEqualTo(413);
        try (RawClient client = new RawClient(server.port())) {
            String endless = part("a", "x".repeat(200_000));
            client.send(RawClient.request("POST /echo", null, TYPE, "Transfer-Encoding: chunked")
                    + Integer.toHexString(endless.length()) + "\r\n" + endless + "\r\n");
            assertThat(client.read().status()).isEqualTo(413);
        }
    }

    @Test
    void aLargePartIsOnDiskUntilItsSuspendedRequestEnds() throws Exception {
        serve(uploads);
        try (RawClient client = new RawClient(server.port())) {
            client.send(RawClient.request("POST /later", part("a", "x".repeat(12_000_000)) + END, TYPE));
            Runnable answer = uploads.later.take();
            assertThat(spool.listFiles())
                    .singleElement()
                    .satisfies(file -> assertThat(file.length()).isEqualTo(12_000_000 - 65_536));
            answer.run();
            assertThat(client.read().summary()).isEqualTo("200 12000000");
        }
    }

    @Test
    void partsOutlastTheHeadOfAnEventStream() {
        serve(uploads);
        assertThat(post("/progress", part("a", "x".repeat(100_000)) + END, TYPE))
                .isEqualTo("200 data: begun\n\ndata: read 100000");
    }

    @Test
    void aClientThatVanishesAtAnyPointLeavesNoWorkerAndNoFile() {
        builder.maxWorkers(2);
        serve(uploads);
        String body = part("a", "x".repeat(150_000)) + part("b", "y".repeat(150_000)) + END;
        Random random = new Random(4);
        for (int round = 0; round < 150; round++) {
            String path = List.of("/echo", "/later", "/progress").get(round % 3);
            String request = RawClient.request("POST " + path, body, TYPE);
            int cut = switch (random.nextInt(3)) {
                case 0 -> random.nextInt(200);
                case 1 -> request.length() - random.nextInt(12);
                default -> random.nextInt(request.length());
            };
            RawClient client = new RawClient(server.port()).send(request.substring(0, cut));
            if (cut == request.length() || random.nextBoolean()) {
                client.reset();
            } else {
                client.close();
            }
        }
        // Both workers must be free for two uploads to be on disk at once.
        assertThat(post("/list", END, TYPE)).isEqualTo("200");
        noFileIsLeft();
        String most = RawClient.request("POST /echo", body, TYPE).substring(0, 200_000);
        try (RawClient first = new RawClient(server.port()).send(most);
                RawClient second = new RawClient(server.port()).send(most)) {
            await().until(() -> spool.list().length == 2);
        }
    }

    @Test
    void builtPartsAreWrittenUnderARandomBoundaryAndAFileNameForgesNoHeader() {
        serve(uploads);
        RawReply reply = call("GET /built?file=a%22%0D%0AEvil:1", null);
        MediaType type = MediaType.valueOf(reply.header("Content-Type"));
        assertThat(type.getSubtype()).isEqualTo("form-data");
        assertThat(call("GET /built?file=a", null).header("Content-Type")).isNotEqualTo(reply.header("Content-Type"));
        assertThat(reply.text()).doesNotContain("\nEvil");
        assertThat(post("/list", reply.text(), "Content-Type: " + type))
                .isEqualTo(
                        "200 point,-,application/json,{\"x\":1,\"y\":2}|file,a\"  Evil:1,application/octet-stream,z");
    }

    @Test
    void aListInAResponseIsMultipartOnlyIfTheResourceSaysSo() {
        serve(uploads);
        assertThat(call("GET /wrapped", null).header("Content-Type")).startsWith("multipart/mixed;boundary=");
        assertThat(get("/plain")).isEqualTo("200 [\"a\"]");
        assertThat(get("/plain", "Accept: multipart/form-data")).startsWith("406");
    }

    @Test
    void aPartCanBeBuiltAndReadOutsideAnyRequest() throws IOException {
        EntityPart part =
                EntityPart.withName("n").content(42).header("A", "1", "2").build();
        assertThat(part.getHeaders().get("a")).containsExactly("1", "2");
        assertThat(part.getContent(Integer.class)).isEqualTo(42);
        assertThatThrownBy(() -> part.getHeaders().add("B", "3")).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> EntityPart.withName("n").build()).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> EntityPart.withName("n").header("A\r\nB", "1"))
                .isInstanceOf(IllegalArgumentException.class);
    }
}
