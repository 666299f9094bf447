package dev.fairing.standalone.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonView;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import dev.fairing.standalone.ServerTest;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.GenericEntity;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.ext.ContextResolver;
import java.io.EOFException;
import java.io.InputStream;
import java.io.Reader;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BodiesTest extends ServerTest {
    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes(@JsonSubTypes.Type(value = Circle.class, name = "circle"))
    public interface Shape {}

    public record Circle(int radius) implements Shape {}

    public record Person(
            @JsonView(Shape.class) String firstName,
            @JsonView(Circle.class) int age) {}

    public record Broken(String name) {
        @Override
        public String name() {
            throw new IllegalStateException("secret");
        }
    }

    public abstract static class Base<T> {
        @POST
        @Path("echo")
        public List<T> echo(List<T> items) {
            return items;
        }
    }

    @Path("/shapes")
    @Produces("application/json")
    public static class Shapes extends Base<Shape> {
        @GET
        @Path("later")
        public CompletionStage<List<Shape>> later() {
            return CompletableFuture.supplyAsync(() -> List.of(new Circle(1)));
        }

        @GET
        @Path("generic")
        public Response generic() {
            return Response.ok(new GenericEntity<List<Shape>>(List.of(new Circle(1))) {})
                    .build();
        }

        @GET
        @Path("iterable")
        public Iterable<Shape> iterable() {
            return List.of(new Circle(1));
        }

        @GET
        @Path("optional")
        public Optional<List<Shape>> optional(@QueryParam("present") boolean present) {
            return present ? Optional.of(List.of(new Circle(1))) : Optional.empty();
        }

        @GET
        @Path("missing")
        public CompletionStage<String> missing() {
            return CompletableFuture.supplyAsync(() -> "x").thenApply(x -> {
                throw new NotFoundException("no such shape");
            });
        }
    }

    @Test
    void theWriterAndReaderSeeGenericTypes() { // R8
        serve(Shapes.class);
        String circles = "[{\"type\":\"circle\",\"radius\":1}]";
        assertThat(List.of(
                        get("/shapes/later"),
                        get("/shapes/generic"),
                        get("/shapes/iterable"),
                        get("/shapes/optional?present=true"),
                        post("/shapes/echo", circles, JSON)))
                .containsOnly("200 " + circles);
        assertThat(get("/shapes/missing")).isEqualTo("404 {\"code\":404,\"message\":\"no such shape\"}");
        assertThat(get("/shapes/optional")).startsWith("404 ");
    }

    @Path("/")
    public static class Bodies {
        static final Response SHARED = Response.ok("shared").header("X-A", "1").build();

        final CountDownLatch closed = new CountDownLatch(1);
        final CountDownLatch proceed = new CountDownLatch(1);

        @POST
        @Path("person")
        public Person person(Person person) {
            return person;
        }

        @GET
        @Path("view")
        @JsonView(Shape.class)
        public Person view() {
            return new Person("Ada", 36);
        }

        @GET
        @Path("broken")
        public Broken broken() {
            return new Broken("x");
        }

        @GET
        @Path("unwritable")
        @Produces("image/png")
        public Person unwritable() {
            return view();
        }

        @POST
        @Path("bytes")
        public byte[] bytes(byte[] body) {
            return body;
        }

        @POST
        @Path("stream")
        public InputStream stream(InputStream body) {
            return body;
        }

        @POST
        @Path("reader")
        @Produces("text/plain;charset=UTF-8")
        public Reader reader(Reader body) {
            return body;
        }

        @POST
        @Path("number")
        public int number(int body) {
            return body + 1;
        }

        @POST
        @Path("created")
        public Response created() {
            return Response.created(URI.create("things/1"))
                    .cookie(new NewCookie.Builder("a").value("b").build())
                    .build();
        }

        @GET
        @Path("shared")
        public Response shared() {
            return SHARED;
        }

        @GET
        @Path("teapot")
        public Response teapot() {
            return Response.status(418, "Short and stout").build();
        }

        @GET
        @Path("large")
        public List<String> large() {
            return Collections.nCopies(20_000, "0123456789");
        }

        @GET
        @Path("endless")
        public InputStream endless() {
            return new InputStream() {
                @Override
                public int read() {
                    return 'x';
                }

                @Override
                public int read(byte[] into, int offset, int length) {
                    return length;
                }

                @Override
                public void close() {
                    closed.countDown();
                }
            };
        }

        @GET
        @Path("fails")
        public StreamingOutput fails(@QueryParam("after") int bytes) {
            return out -> {
                try (out) {
                    out.write(new byte[bytes]);
                    throw new IllegalStateException("expected by the test");
                }
            };
        }

        @GET
        @Path("ticks")
        public StreamingOutput ticks() {
            return out -> {
                out.write("tick\r\n".getBytes(UTF_8));
                out.flush();
                await().until(() -> proceed.getCount() == 0);
            };
        }
    }

    private final Bodies bodies = new Bodies();

    @Test
    void jsonIsReadAsPeopleSendIt() {
        serve(bodies);
        String ada = "{\"firstName\":\"Adé\",\"age\":36}";
        String utf8 = new String(ada.getBytes(UTF_8), ISO_8859_1);
        assertThat(List.of(
                        post("/person", utf8, JSON),
                        post(
                                "/person",
                                "\u00ef\u00bb\u00bf\r\n" + utf8 + "\r\n\r\n",
                                "content-type: Application/JSON; Charset=utf-8"),
                        post("/person", ada, JSON + ";charset=ISO-8859-1"),
                        post(
                                "/person",
                                utf8.replace("}", ",\"unknown\":1}"),
                                "Content-Type: application/merge-patch+json")))
                .containsOnly("200 " + ada);
        assertThat(List.of(post("/person", "", JSON), post("/person", null))).containsOnly("204");
        assertThat(post("/person", utf8, "Content-Type: text/html")).startsWith("415 ");
    }

    @Test
    void badJsonIsA400ThatSaysWhere() {
        serve(bodies);
        assertThat(post("/person", "{\"age\":", JSON))
                .startsWith(
                        "400 {\"code\":400,\"message\":\"Unable to process JSON\",\"details\":\"Malformed JSON at line 1");
        assertThat(post("/person", "{\"age\":\"old\"}", JSON))
                .startsWith("400 ")
                .contains("Unexpected value for /age")
                .doesNotContain("Person");
        assertThat(post("/person", "{} {}", JSON)).startsWith("400 ");
        assertThat(post("/person", "\0\0\0{\u00ff\u00ff\u00ff\u00ff", JSON)).startsWith("400 ");
        assertThat(post("/person", "{\"x\":" + "[".repeat(100_000), JSON))
                .startsWith("400 ")
                .contains("nested too deeply");
    }

    @Test
    void anEntityThatCannotBeWrittenIsTheServersFault() {
        serve(bodies);
        assertThat(List.of(get("/broken"), get("/unwritable")))
                .allSatisfy(reply ->
                        assertThat(reply).startsWith("500 ").contains("(ID ").doesNotContain("secret"));
    }

    public static class SnakeCase implements ContextResolver<ObjectMapper> {
        @Override
        public ObjectMapper getContext(Class<?> type) {
            return new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
        }
    }

    @Test
    void aResolvedMapperAndAViewShapeTheJson() {
        serve(bodies, SnakeCase.class);
        assertThat(get("/view")).isEqualTo("200 {\"first_name\":\"Ada\"}");
    }

    @Test
    void bytesStreamsTextAndNumbersGoBothWays() {
        serve(bodies);
        byte[] noise = new byte[50_000];
        new Random(6).nextBytes(noise);
        assertThat(call("POST /bytes", new String(noise, ISO_8859_1)).bytes()).isEqualTo(noise);
        assertThat(call("POST /stream", new String(noise, ISO_8859_1)).bytes()).isEqualTo(noise);
        assertThat(post("/reader", "\u00e9", "Content-Type: text/plain;charset=ISO-8859-1"))
                .isEqualTo("200 é");
        assertThat(post("/number", "41\r\n", "Content-Type: text/plain")).isEqualTo("200 42");
        assertThat(List.of(
                        post("/number", "", "Content-Type: text/plain"),
                        post("/number", "x", "Content-Type: text/plain"),
                        post("/number", "", JSON)))
                .allMatch(reply -> reply.startsWith("400 "));
    }

    @Test
    void aBodyForMemoryHasALimitAndAStreamHasNone() {
        builder.maxBufferedBody(100);
        serve(bodies);
        assertThat(post("/bytes", "x".repeat(100))).startsWith("200 ");
        assertThat(post("/bytes", "x".repeat(101))).startsWith("413 ").contains("limit of 100 bytes");
        assertThat(post("/stream", "x".repeat(101))).startsWith("200 ");
        try (RawClient client = new RawClient(server.port())) {
            client.send(RawClient.request("POST /person", null, JSON, "Transfer-Encoding: chunked")
                    + "d2\r\n{\"firstName\":\"" + "x".repeat(196) + "\r\n0\r\n\r\n");
            assertThat(client.read().status()).isEqualTo(413);
        }
    }

    @Test
    void aResponseGivesStatusHeadersAndAnAbsoluteLocation() {
        serve(bodies);
        RawReply created = call("POST /created", null);
        assertThat(created.status() + " " + created.header("Location")).isEqualTo("201 http://test/things/1");
        assertThat(created.header("Set-Cookie")).startsWith("a=b");
        assertThat(call("GET /teapot", null).statusLine()).isEqualTo("HTTP/1.1 418 Short and stout");
        assertThat(call("GET /shared", null, "Accept: text/a").header("Content-Type"))
                .isEqualTo("text/a");
        assertThat(call("GET /shared", null, "Accept: text/b").header("Content-Type"))
                .isEqualTo("text/b");
    }

    @Test
    void aLargeEntityIsStreamed() {
        serve(bodies);
        RawReply large = call("GET /large", null);
        assertThat(large.header("Transfer-Encoding")).isEqualTo("chunked");
        assertThat(large.bytes()).hasSize(20_000 * 13 + 1);
    }

    @Test
    void aFlushReachesTheClientWhileTheStreamIsOpen() {
        serve(bodies);
        try (RawClient client = new RawClient(server.port())) {
            client.send(RawClient.request("GET /ticks", null)).readHead();
            assertThat(client.readLine() + client.readLine()).isEqualTo("6tick");
            bodies.proceed.countDown();
        }
    }

    @Test
    void aStreamThatFailsIsA500BeforeItsHeadAndTornAfter() {
        serve(bodies);
        assertThat(get("/fails?after=10")).startsWith("500 {");
        assertThatThrownBy(() -> get("/fails?after=100000")).hasCauseInstanceOf(EOFException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET", "HEAD"})
    void anEndlessStreamIsClosedWhenNobodyWantsMore(String method) throws Exception {
        serve(bodies);
        RawClient client = new RawClient(server.port());
        assertThat(client.send(RawClient.request(method + " /endless", null))
                        .readHead()
                        .status())
                .isEqualTo(200);
        if (method.equals("GET")) {
            client.reset();
        }
        assertThat(bodies.closed.await(30, TimeUnit.SECONDS)).isTrue();
        client.close();
    }
}
