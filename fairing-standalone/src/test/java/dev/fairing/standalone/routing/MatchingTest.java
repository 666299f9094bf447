package dev.fairing.standalone.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.ServerTest;
import dev.fairing.standalone.binding.ParametersTest;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.MatrixParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ResourceContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.PathSegment;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

public class MatchingTest extends ServerTest {
    @Path("/")
    public static class Paths {
        @GET
        @Path("/items/{id}")
        public String item(@PathParam("id") String id) {
            return id;
        }

        @DELETE
        @Path("/items/{key}")
        public void delete(@PathParam("key") String key) {}

        @GET
        @Path("/tags/{tag}")
        public String tag(@PathParam("tag") String tag, @QueryParam("q") String q) {
            return tag + "|" + q;
        }

        @GET
        @Path("/a/b/")
        public String slash() {
            return "ab";
        }

        @GET
        @Path("/n/{id:[0-9]+}")
        public String number(@PathParam("id") int id) {
            return "n" + id;
        }

        @GET
        @Path("/x/new/top")
        public String literal() {
            return "literal";
        }

        @GET
        @Path("/x/{id}/top/more")
        public String more(@PathParam("id") String id) {
            return id;
        }

        @GET
        @Path("/köln am rhein")
        public String city() {
            return "city";
        }

        @GET
        @Path("/dashes/{a}-{b}-{c}")
        public String dashes() {
            return "dashes";
        }

        @GET
        @Path("/cars/{m}")
        public String car(@PathParam("m") String model, @MatrixParam("colour") String colour, @Context UriInfo uri) {
            List<PathSegment> segments = uri.getPathSegments();
            return String.join(
                    "|",
                    model,
                    colour,
                    segments.get(segments.size() - 1).getMatrixParameters().getFirst("colour"),
                    uri.getRequestUri().toString());
        }

        @GET
        @Path("/files/{path:.+}")
        public String files(@PathParam("path") List<PathSegment> segments, @PathParam("path") PathSegment last) {
            return segments + " " + last.getMatrixParameters();
        }
    }

    @Test
    void anEncodedSlashOrPercentIsMatchedEncodedAndDecodedOnce() { // R1
        serve(Paths.class);
        assertThat(get("/items/a%2Fb")).isEqualTo("200 a/b");
        assertThat(get("/items/50%25")).isEqualTo("200 50%");
        assertThat(get("/items/%2541")).isEqualTo("200 %41");
    }

    @Test
    void aPlusIsASpaceInAQueryAndNotInAPath() { // R2
        serve(Paths.class);
        assertThat(get("/tags/c++%20x%2By?q=c++%20x%2By")).isEqualTo("200 c++ x+y|c   x+y");
    }

    @Test
    void trailingSlashesAndLiteralPrefixesTakeNoShortcut() { // R3
        serve(Paths.class);
        assertThat(List.of(get("/a/b"), get("/a/b/"), get("/n/7/"), get("/x/new/top/more"), get("/x/new/top")))
                .containsExactly("200 ab", "200 ab", "200 n7", "200 new", "200 literal");
        assertThat(get("/a/bZ")).isEqualTo("404 {\"code\":404,\"message\":\"HTTP 404 Not Found\"}");
    }

    @Test
    void matrixParametersTakeNoPartInMatchingAndStayInTheUri() { // R4
        serve(Paths.class);
        assertThat(get("/cars/golf;colour=red?p=2")).isEqualTo("200 golf|red|red|http://test/cars/golf;colour=red?p=2");
        assertThat(get("/files;x/a;y=1/b%20c;z=2")).isEqualTo("200 [a, b c] {z=[2]}");
    }

    @Test
    void everySpellingOfAPathReachesItsResource() {
        serve(Paths.class);
        assertThat(List.of(
                        get("/k%c3%b6ln%20am%20%72hein"),
                        get("/k\u00c3\u00b6ln%20am%20rhein"),
                        get("/a/../k%C3%B6ln%20am%20rhein")))
                .containsOnly("200 city");
        assertThat(get("/items/%zz")).startsWith("400 ").contains("percent sign");
        assertThat(get("/../items/1")).startsWith("400 ").contains("above the root");
    }

    @Test
    void aPathThatWouldBacktrackForMinutesIsRefused() {
        serve(Paths.class);
        assertThat(get("/dashes/" + "-".repeat(8000) + "/x")).startsWith("414 ");
    }

    @Test
    void headAndOptionsAreAnsweredAndOtherMethodsAreToldWhatIsAllowed() {
        serve(Paths.class);
        RawReply head = call("HEAD /items/abc", null);
        assertThat(head.status() + " " + head.header("Content-Length") + " " + head.header("Content-Type"))
                .isEqualTo("200 3 text/plain");
        assertThat(call("OPTIONS /items/1", null).header("Allow")).isEqualTo("DELETE,GET,HEAD,OPTIONS");
        RawReply refused = call("PUT /items/1", "");
        assertThat(refused.summary()).isEqualTo("405 {\"code\":405,\"message\":\"HTTP 405 Method Not Allowed\"}");
        assertThat(refused.header("Allow")).isEqualTo("DELETE,GET,HEAD,OPTIONS");
        assertThat(call("DELETE /items/1", null).summary()).isEqualTo("204");
    }

    @Path("/media")
    public static class Media {
        @GET
        @Produces("text/plain;qs=0.5")
        public String text() {
            return "text";
        }

        @GET
        @Produces("application/json")
        public String json() {
            return "json";
        }

        @POST
        @Consumes("text/*")
        public String anyText(String body) {
            return "any text";
        }

        @POST
        @Consumes("text/csv")
        public String csv(String body) {
            return "csv";
        }

        @GET
        @Path("open")
        public Map<String, Integer> open() {
            return Map.of("a", 1);
        }

        @GET
        @Path("wild")
        @Produces("text/*")
        public String wild() {
            return "wild";
        }
    }

    @Test
    void qDecidesFirstAndQsSecond() { // R6
        serve(Media.class);
        assertThat(get("/media", "Accept: */*")).isEqualTo("200 json");
        RawReply text = call("GET /media", null, "Accept: application/json;q=0.1, text/plain;q=0.9");
        assertThat(text.text() + " " + text.header("Content-Type")).isEqualTo("text text/plain");
        assertThat(get("/media", "Accept: application/json;q="))
                .startsWith("400 ")
                .contains("Accept header");
        assertThat(get("/media", "Accept: application/json;q=0, */*")).isEqualTo("200 text");
        assertThat(get("/media", "Accept: text/html, image/gif, *; q=.2, */*; q=.2"))
                .isEqualTo("200 json");
        assertThat(get("/media", "Accept: image/png")).startsWith("406 {\"code\":406");
    }

    @Test
    void theMostExactConsumerWins() {
        serve(Media.class);
        assertThat(post("/media", "x", "Content-Type: TEXT/CSV")).isEqualTo("200 csv");
        assertThat(post("/media", "x", "Content-Type: text/html")).isEqualTo("200 any text");
        assertThat(post("/media", "x", JSON)).startsWith("415 ");
        assertThat(post("/media", "x", "Content-Type: text")).startsWith("400 ");
    }

    @Test
    void withoutAConcreteProducesTheWritersAndTheClientDecide() {
        serve(Media.class);
        assertThat(call("GET /media/open", null, "Accept: text/html, */*;q=0.8").header("Content-Type"))
                .isEqualTo("application/json");
        assertThat(call("GET /media/open", null, "Accept: application/hal+json").header("Content-Type"))
                .isEqualTo("application/hal+json");
        assertThat(get("/media/open", "Accept: text/html")).startsWith("406 ");
        assertThat(call("GET /media/wild", null, "Accept: text/csv;charset=nonsense")
                        .header("Content-Type"))
                .isEqualTo("text/csv");
    }

    @Path("/shops/{shop}")
    public static class Shops {
        @Path("shelves/{shelf}")
        public Shelf shelf(@PathParam("shelf") int number) {
            return number == 0 ? null : new Shelf();
        }

        @Path("made")
        public Class<Made> made() {
            return Made.class;
        }

        @Path("any")
        public Object any(@Context ResourceContext context) {
            return context.getResource(Made.class);
        }

        @GET
        @Path("shelves/{shelf}")
        public String itself() {
            return "method";
        }
    }

    public static class Shelf {
        @GET
        @Path("{item}")
        public String item(
                @PathParam("shop") String shop,
                @PathParam("shelf") String shelf,
                @PathParam("item") String item,
                @Context UriInfo uri) {
            return shop + shelf + item + " " + uri.getMatchedURIs() + " "
                    + uri.getMatchedResources().stream()
                            .map(r -> r.getClass().getSimpleName())
                            .toList();
        }

        @Path("again/")
        public Shelf again() {
            return this;
        }
    }

    public static class Made {
        @PathParam("shop")
        String shop;

        @GET
        public String get() {
            return "made for " + shop;
        }
    }

    @Test
    void locatorsLeadToSubResources() {
        serve(new Shops());
        assertThat(get("/shops/a/shelves/1/b"))
                .isEqualTo("200 a1b [shops/a/shelves/1/b, shops/a/shelves/1, shops/a] [Shelf, Shops]");
        assertThat(get("/shops/a/shelves/1")).isEqualTo("200 method");
        assertThat(get("/shops/a/shelves/1/again/again/b")).startsWith("200 a1b ");
        assertThat(List.of(get("/shops/a/made"), get("/shops/a/any/"))).containsOnly("200 made for a");
        assertThat(get("/shops/a/shelves/0/b")).startsWith("404 ");
        assertThat(get("/shops/a/shelves/1" + "/again".repeat(300) + "/b"))
                .startsWith("404 ")
                .contains("256 sub-resources");
    }

    @Test
    void seededNonsenseInTargetsAndHeadersIsNeverAServerError() {
        serve(Paths.class, Media.class, new Shops(), ParametersTest.Sources.class);
        Random random = new Random(5);
        String[] roots = {
            "/items/", "/cars/x;colour=", "/files/", "/media", "/media/open", "/shops/a/shelves/", "/sources/all/"
        };
        String[] parts = {
            "/",
            ";",
            "=",
            "&",
            "?",
            "%",
            "%2F",
            "%e9",
            "+",
            "\"",
            "\\",
            ",",
            "*/*",
            "text/plain",
            ";q=",
            "0.5",
            "charset=",
            "1",
            "..",
            "[",
            "#",
            "\u00ff",
            "$Path"
        };
        Supplier<String> noise = () -> random.ints(random.nextInt(7), 0, parts.length)
                .mapToObj(i -> parts[i])
                .collect(Collectors.joining());
        try (RawClient client = new RawClient(server.port())) {
            for (int i = 0; i < 4000; i++) {
                String header =
                        List.of("Accept: ", "Content-Type: ", "Cookie: ", "X: ").get(random.nextInt(4)) + noise.get();
                String request = RawClient.request(
                        (random.nextBoolean() ? "GET " : "POST ") + roots[random.nextInt(roots.length)] + noise.get(),
                        null,
                        header);
                assertThat(client.send(request).read().status()).as(request).isLessThan(500);
            }
        }
    }
}
