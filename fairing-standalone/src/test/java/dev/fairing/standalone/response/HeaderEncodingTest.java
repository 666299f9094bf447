package dev.fairing.standalone.response;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.Logged;
import dev.fairing.standalone.ServerTest;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Link;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeaderEncodingTest extends ServerTest {
    @Path("/")
    public static class Headers {
        @GET
        public Response any(@QueryParam("name") String name, @QueryParam("value") String value) {
            return Response.ok("body").header(name, value).build();
        }

        @GET
        @Path("typed")
        public Response typed() {
            return Response.seeOther(URI.create("/ж?q=é"))
                    .links(Link.fromUri("/ж").title("ж").build())
                    .build();
        }

        @GET
        @Path("cookie")
        public Response cookie() {
            return Response.ok("body")
                    .cookie(new NewCookie.Builder("name").value("ж").build())
                    .build();
        }
    }

    private RawReply with(String name, String value) {
        return call("GET /?name=" + name + "&value=" + URLEncoder.encode(value, UTF_8), null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Content-Disposition | attachment; filename="ж 1;.csv"; size=2      | attachment; filename="_ 1;.csv"; filename*=UTF-8''%D0%B6%201%3B.csv; size=2
            content-disposition | inline;FILENAME=é😀.csv                      | inline; filename="__.csv"; filename*=UTF-8''%C3%A9%F0%9F%98%80.csv
            Content-Disposition | inline; filename="ж"; filename*=UTF-8''%D0%B6 | inline; filename="_"; filename*=UTF-8''%D0%B6
            Content-Location    | /ж%20a                                       | /%D0%B6%20a
            Link                | </ж;title=ж>; title=ж, </b>; title="b"       | </%D0%B6;title=%D0%B6>; title="_"; title*=UTF-8''%D0%B6, </b>; title="b"
            X-Latin             | é                                            | é
            """)
    void aHeaderThatHasAnEncodingGetsIt(String name, String value, String sent) {
        serve(new Headers());
        assertThat(with(name, value).header(name)).isEqualTo(sent);
    }

    @Test
    void soDoAUriAndALinkThatAreObjects() {
        serve(new Headers());
        RawReply reply = call("GET /typed", null);
        assertThat(reply.header("Location")).endsWith("/%D0%B6?q=%C3%A9");
        assertThat(reply.header("Link")).isEqualTo("</%D0%B6>; title=\"_\"; title*=UTF-8''%D0%B6");
    }

    @Test
    void anyOtherFailsTheReplyAndTheLogNamesTheHeader() {
        serve(new Headers());
        try (Logged log = new Logged()) {
            assertThat(List.of(
                            with("X-Name", "ж"),
                            with("Content-Disposition", "inline; name=ж"),
                            call("GET /cookie", null)))
                    .allMatch(reply -> reply.status() == 500 && reply.header("Set-Cookie") == null);
            assertThat(log.text()).contains("The header X-Name", "The header Set-Cookie", "URLEncoder");
        }
    }

    @Test
    void anyFileNameCanBeDecodedAgain() {
        Random random = new Random(6);
        List<String> pieces = List.of("ж", "😀", "é", "a", " ", ";", "\"", "\\", "%", "'", "$1", "=", "+", "filename=");
        for (int i = 0; i < 1_000; i++) {
            String name =
                    "ж" + random.ints(6, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
            String sent = HeaderEncoding.encode(
                    "Content-Disposition", "inline; filename=\"" + name.replaceAll("[\"\\\\]", "\\\\$0") + '"');
            assertThat(sent).matches("inline; filename=\"[^\"\\\\]*\"; filename\\*=UTF-8''[^ ;\"']+");
            assertThat(URLDecoder.decode(sent.replaceFirst(".*UTF-8''", "").replace("+", "%2B"), UTF_8))
                    .isEqualTo(name);
        }
    }
}
