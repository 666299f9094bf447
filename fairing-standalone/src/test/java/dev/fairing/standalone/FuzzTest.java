package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.CookieParam;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.MatrixParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.PathSegment;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.xml.transform.dom.DOMSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Damages sound requests at random. Whatever a client sends, the answer is a value or a 4xx. */
@Tag("thorough")
class FuzzTest extends ServerTest {
    private static final int ROUNDS = 600;
    private static final List<String> NOISE = List.of(
            "%",
            "%2",
            "%2F",
            "%00",
            "%25",
            "%C3",
            "%ff",
            "/",
            "//",
            "/..",
            ";",
            ",",
            "=",
            "&",
            "+",
            "\"",
            "\\",
            "*",
            "*/*",
            "{",
            "}",
            "[",
            "|",
            "?",
            "#",
            ":",
            "$",
            "$Version=",
            "-",
            "--",
            "q=",
            ";q=1.5",
            ";q=.",
            ";charset=",
            ";charset=x",
            "99999999999999999999",
            "\u00e9",
            "\u00ff",
            "\u0085",
            "a".repeat(300));
    private static final List<String> HEADER_NOISE =
            Stream.concat(NOISE.stream(), Stream.of(" ", "\t", "\1", "\177")).toList();
    private static final List<String> BODY_NOISE = Stream.concat(
                    HEADER_NOISE.stream(), Stream.of("\r", "\n", "\r\n", "\0", "\r\n--b", "\r\n--b--"))
            .toList();

    @Path("/")
    public static class Everything {
        @GET
        @Path("items/{id: \\d+}/{name}.{kind}/{rest: .*}")
        public String path(
                @PathParam("id") long id,
                @PathParam("name") String name,
                @PathParam("rest") List<PathSegment> rest,
                @MatrixParam("m") int matrix,
                @Context UriInfo uri) {
            return id
                    + name
                    + rest
                    + matrix
                    + uri.getRequestUri()
                    + uri.getPathParameters()
                    + uri.getPathSegments()
                    + uri.getMatchedURIs()
                    + uri.getAbsolutePathBuilder().build();
        }

        @GET
        @Path("query")
        public String query(
                @QueryParam("n") List<Integer> numbers, @QueryParam("s") String text, @Context UriInfo uri) {
            return numbers
                    + text
                    + uri.getQueryParameters()
                    + uri.getRequestUri()
                    + uri.getRequestUriBuilder().replaceQueryParam("n", 1).build();
        }

        @GET
        @Path("headers")
        public String headers(
                @CookieParam("a") Cookie cookie, @CookieParam("n") int number, @Context HttpHeaders headers) {
            return number + " " + cookie + headers.getCookies() + headers.getAcceptableMediaTypes()
                    + headers.getAcceptableLanguages();
        }

        @GET
        @Path("offers")
        @Produces({"application/json", "text/*;qs=0.5"})
        public String offers() {
            return "1";
        }

        @GET
        @Path("object")
        public List<String> object() {
            return List.of("a");
        }

        @POST
        @Path("text")
        public String text(String body, @Context HttpHeaders headers) {
            return body + headers.getMediaType();
        }

        @POST
        @Path("form")
        public String form(@FormParam("n") int number, @FormParam("s") List<String> texts) {
            return number + " " + texts;
        }

        @POST
        @Path("parts")
        public List<EntityPart> parts(@FormParam("s") String text, List<EntityPart> parts) {
            return parts;
        }

        @POST
        @Path("xml")
        public DOMSource xml(DOMSource document) {
            return document;
        }
    }

    private final Random random = new Random(20);

    private String damaged(String sound, List<String> noise) {
        StringBuilder text = new StringBuilder(sound);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            int end = Math.min(text.length(), at + random.nextInt(4));
            switch (random.nextInt(4)) {
                case 0 -> text.delete(at, end);
                case 1 -> text.insert(at, text.substring(random.nextInt(at + 1), at));
                default -> text.replace(at, end, noise.get(random.nextInt(noise.size())));
            }
        }
        return text.toString();
    }

    @Test
    void refusingEveryWritableTypeIsA406AndANonsenseCookieIsPassedOver() {
        serve(new Everything());
        assertThat(get("/object", "Accept: application/json;q=0, */*")).startsWith("406");
        assertThat(get("/headers", "Cookie: \"x=1; a b=2; n=7")).startsWith("200 7 null{n=");
    }

    private void fuzz(Supplier<String> requests) {
        serve(new Everything());
        int[] byClass = new int[6];
        RawClient client = new RawClient(server.port());
        try {
            for (int round = 0; round < ROUNDS; round++) {
                String request = requests.get();
                RawReply reply = client.send(request).read();
                assertThat(reply.status() / 100)
                        .as("%s to%n%s", reply.statusLine(), request)
                        .isIn(2, 4);
                byClass[reply.status() / 100]++;
                if ("close".equals(reply.header("Connection"))) {
                    client.close();
                    client = new RawClient(server.port());
                }
            }
        } finally {
            client.close();
        }
        assertThat(byClass[2]).as("accepted").isGreaterThan(ROUNDS / 50);
        assertThat(byClass[4]).as("refused").isGreaterThan(ROUNDS / 50);
    }

    @Test
    void aDamagedPathIsNeverTheServersFault() {
        fuzz(() -> RawClient.request("GET /" + damaged("items/12/K%C3%B6ln.txt/a;x=1/b;m=2", NOISE), null));
    }

    @Test
    void aDamagedQueryIsNeverTheServersFault() {
        fuzz(() -> RawClient.request("GET /query?" + damaged("n=1&n=2&s=K%C3%B6ln+x&flag", NOISE), null));
    }

    @Test
    void aDamagedAcceptIsNeverTheServersFault() {
        fuzz(() -> RawClient.request(
                "GET " + List.of("/headers", "/offers", "/object").get(random.nextInt(3)),
                null,
                "Accept: "
                        + damaged(
                                "text/plain;charset=UTF-8, application/json;charset=UTF-8;q=0.9;v=\"a,b\", */*;q=0.1",
                                HEADER_NOISE)));
    }

    @Test
    void aDamagedLanguageOrCookieIsNeverTheServersFault() {
        fuzz(() -> RawClient.request(
                "GET /headers",
                null,
                random.nextBoolean()
                        ? "Accept-Language: " + damaged("de-CH, en;q=0.5, *;q=0.1", HEADER_NOISE)
                        : "Cookie: " + damaged("$Version=1; a=\"x y\"; $Path=/; $Domain=test; n=7", HEADER_NOISE)));
    }

    @Test
    void aDamagedContentTypeIsNeverTheServersFault() {
        fuzz(() -> RawClient.request(
                "POST /text", "x", "Content-Type: " + damaged("text/plain; charset=\"UTF-8\"; v=1", HEADER_NOISE)));
    }

    @Test
    void aDamagedFormIsNeverTheServersFault() {
        fuzz(() -> RawClient.request("POST /form", damaged("n=1&s=K%C3%B6ln+x&s=&flag", BODY_NOISE), FORM));
    }

    @Test
    void aDamagedMultipartBodyIsNeverTheServersFault() {
        String body =
                "--b\r\nContent-Disposition: form-data; name=\"s\"; filename=\"a\\\"b\"\r\nContent-Type: text/plain; charset=UTF-8\r\n\r\nx\r\n--b\r\nContent-Disposition: form-data; name=t\r\n\r\n\r\n--b--\r\n";
        String type = "multipart/form-data; boundary=b";
        fuzz(() -> random.nextInt(5) == 0
                ? RawClient.request("POST /parts", body, "Content-Type: " + damaged(type, HEADER_NOISE))
                : RawClient.request("POST /parts", damaged(body, BODY_NOISE), "Content-Type: " + type));
    }

    @Test
    void damagedXmlIsNeverTheServersFault() {
        fuzz(() -> RawClient.request(
                "POST /xml",
                damaged(
                        "<?xml version='1.0' encoding='UTF-8'?><a xmlns:n='u' n:b='c'>text &amp; <![CDATA[more]]><!-- note --></a>",
                        BODY_NOISE),
                "Content-Type: text/xml"));
    }
}
