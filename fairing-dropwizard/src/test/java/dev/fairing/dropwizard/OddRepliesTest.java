package dev.fairing.dropwizard;

import static dev.fairing.dropwizard.RunningService.YAML;
import static dev.fairing.dropwizard.RunningService.yamlWith;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.testkit.Http2Client;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import io.dropwizard.core.setup.Environment;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.ErrorPageErrorHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Replies that cannot be sent as they are, or that have more than a head and a body. Stock Dropwizard passes too. */
class OddRepliesTest extends ServiceTest {
    private static final List<String> LANES = List.of("/odd", "/odd/filtered", "/odd/filtered;bridged");

    @Path("/odd{any: (/filtered)?}")
    @Produces(MediaType.TEXT_PLAIN)
    public static final class Odd {
        @GET
        public Response get(
                @QueryParam("name") String name,
                @QueryParam("value") String value,
                @QueryParam("times") @DefaultValue("1") int times,
                @QueryParam("size") int size) {
            return Response.ok("x".repeat(size))
                    .header(name, value.repeat(times))
                    .build();
        }
    }

    private static void setUp(Environment environment) {
        environment.jersey().register(new Odd());
        filter(environment, "/odd/filtered", (request, response, chain) -> chain.doFilter(request, response));
        filter(environment, "/trailers/*", (request, response, chain) -> trailers(request, response));
        servlet(environment, "/servlet/trailers", OddRepliesTest::trailers);
        filter(environment, "/hints/*", (request, response, chain) -> hints(response));
        servlet(environment, "/servlet/hints", (request, response) -> hints(response));
    }

    private static void trailers(HttpServletRequest request, HttpServletResponse response) throws IOException {
        byte[] body = request.getInputStream().readAllBytes();
        String sum = String.valueOf(request.getTrailerFields().get("x-sum"));
        response.setTrailerFields(() -> Map.of("X-Echo", sum));
        response.getOutputStream().write(body);
    }

    private static void hints(HttpServletResponse response) throws IOException {
        response.setHeader("Link", "</a.css>; rel=preload");
        response.sendError(103);
        response.getWriter().print("page");
    }

    @ParameterizedTest
    @EnumSource
    void anOversizedHeadGets500AndIsLoggedSo(Way way) throws IOException {
        RunningService service = start(way, YAML, OddRepliesTest::setUp);
        for (String lane : LANES) {
            for (int size : List.of(0, 5, 200_000)) {
                assertThat(service.get(lane + "?name=X-Large&value=h&times=17000&size=" + size)
                                .status())
                        .as("%s with %d bytes", lane, size)
                        .isEqualTo(500);
            }
        }
        assertThat(service.logLines()).hasSize(9).allMatch(line -> line.contains("HTTP/1.1\" 500 "));
    }

    @Test
    void anOversizedHeadGets500OnHttp2() throws Exception {
        RunningService service = start(Way.CONNECTOR, yamlWith("connector", "http2: true"), OddRepliesTest::setUp);
        try (Http2Client client = new Http2Client(service.port())) {
            for (String lane : LANES) {
                assertThat(client.call("GET " + lane + "?name=X-Large&value=h&times=17000&size=5", null))
                        .startsWith("500");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void whatAHeaderCannotHoldIsReplaced(Way way) {
        RunningService service = start(way, YAML, OddRepliesTest::setUp);
        for (String lane : LANES) {
            assertThat(service.get(lane + "?name=X-A&value=a%E2%82%ACb&size=1").header("X-A"))
                    .isEqualTo("a b");
            assertThat(service.get(lane + "?name=X%20A&value=v&size=1").header("X A"))
                    .isEqualTo("v");
            assertThat(service.get(lane + "?name=X%3A%0D%0AA&value=v&size=1").header("X...A"))
                    .isEqualTo("v");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLengthThatIsTooShortGets500DespiteAnErrorPage(Way way) {
        Consumer<Environment> withPage = environment -> {
            setUp(environment);
            servlet(
                    environment,
                    "/sorry",
                    (request, response) -> response.getWriter().print("sorry"));
            ErrorPageErrorHandler pages = new ErrorPageErrorHandler();
            pages.addErrorPage(500, "/sorry");
            environment.getApplicationContext().setErrorHandler(pages);
        };

        RunningService service = start(way, YAML, withPage);
        for (String lane : LANES) {
            // Stock answers the larger one with 500 on Jetty 12.1.9, and with 200 on 12.1.15.
            for (int size : way == Way.STOCK ? List.of(10) : List.of(10, 10_000)) {
                try (RawClient client = service.sendOnEach(lane + "?name=Content-Length&value=3&size=" + size, 1)
                        .get(0)) {
                    assertThat(client.readHead().status())
                            .as("%s with %d bytes", lane, size)
                            .isEqualTo(500);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void trailersPassBothWays(Way way) {
        RunningService service = start(way, YAML, OddRepliesTest::setUp);
        for (String path : List.of("/trailers/a", "/servlet/trailers")) {
            try (RawClient client = new RawClient(service.port())) {
                client.send(RawClient.request("POST " + path, null, "Transfer-Encoding: chunked")
                        + "2\r\nhi\r\n0\r\nX-Sum: 7\r\n\r\n");
                assertThat(client.readHead().header("Transfer-Encoding")).isEqualTo("chunked");
                assertThat(Stream.generate(client::readLine).limit(5)).containsExactly("2", "hi", "0", "X-Echo: 7", "");
            }
        }
    }

    @Test
    void trailersAndHintsPassOnHttp2() throws Exception {
        RunningService service = start(Way.CONNECTOR, yamlWith("connector", "http2: true"), OddRepliesTest::setUp);
        try (Http2Client client = new Http2Client(service.port())) {
            for (String path : List.of("/trailers/a", "/servlet/trailers")) {
                Http2Client.Stream stream =
                        client.open("POST " + path, false).send("hi", false).sendTrailer("x-sum", "7");
                assertThat(stream.reply() + " " + stream.header("x-echo")).isEqualTo("200 hi trailers 7");
            }
            assertThat(client.call("GET /hints/a", null)).isEqualTo("103 200 page");
        }
    }

    @ParameterizedTest
    @EnumSource
    void earlyHintsComeBeforeTheReply(Way way) {
        RunningService service = start(way, YAML, OddRepliesTest::setUp);
        for (String path : List.of("/hints/a", "/servlet/hints")) {
            try (RawClient client = new RawClient(service.port()).send(RawClient.request("GET " + path, null))) {
                RawReply hints = client.read();
                assertThat(hints.status() + " " + hints.header("Link")).isEqualTo("103 </a.css>; rel=preload");
                assertThat(client.read().summary()).isEqualTo("200 page");
            }
        }
    }
}
