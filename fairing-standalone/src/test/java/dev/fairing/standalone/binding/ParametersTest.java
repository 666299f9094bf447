package dev.fairing.standalone.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.standalone.ServerTest;
import dev.fairing.testkit.RawReply;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.CookieParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.Encoded;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.MatrixParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Configuration;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.Form;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import jakarta.ws.rs.core.Variant;
import jakarta.ws.rs.ext.ParamConverter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedSet;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

public class ParametersTest extends ServerTest {
    public enum Colour {
        RED,
        GREEN
    }

    public record Point(int x, int y) {}

    public record Page(
            @QueryParam("from") @DefaultValue("1") int from,
            @HeaderParam("X-Size") Integer size) {}

    public static class Search {
        @QueryParam("q")
        private String text;

        @BeanParam
        Page page;

        private String cookie;

        @CookieParam("c")
        public void setCookie(String cookie) {
            this.cookie = cookie;
        }
    }

    @Path("/sources")
    public static class Sources {
        @POST
        @Path("all/{p}")
        public String all(
                @PathParam("p") String p,
                @QueryParam("q") String q,
                @MatrixParam("m") String m,
                @HeaderParam("h") String h,
                @CookieParam("c") String c,
                @FormParam("f") String f) {
            return String.join("|", p, q, m, h, c, f);
        }

        @GET
        @Path("empty")
        public String empty(
                @QueryParam("n") @DefaultValue("5") int a,
                @QueryParam("n") @DefaultValue("5") Long b,
                @QueryParam("n") @DefaultValue("5") OptionalLong c,
                @QueryParam("n") @DefaultValue("5") String d,
                @QueryParam("none") List<String> e) {
            return a + "|" + b + "|" + c.getAsLong() + "|" + d + "|" + e;
        }

        @GET
        @Path("many")
        public String many(
                @QueryParam("n") List<Integer> list,
                @QueryParam("n") Set<Long> set,
                @QueryParam("n") SortedSet<String> sorted,
                @QueryParam("n") int[] array,
                @QueryParam("n") Optional<Integer> first) {
            return list + " " + set + " " + sorted + " " + Arrays.toString(array) + " " + first;
        }

        @GET
        @Path("types")
        public String types(
                @QueryParam("c") Colour colour,
                @QueryParam("u") UUID id,
                @QueryParam("d") BigDecimal decimal,
                @QueryParam("t") LocalDate day,
                @QueryParam("b") boolean flag,
                @HeaderParam("n") OptionalInt number) {
            return colour + " " + id + " " + decimal + " " + day + " " + flag + " " + number;
        }

        @GET
        @Path("raw/{p}")
        @Encoded
        public String raw(@PathParam("p") String p, @QueryParam("q") String q) {
            return p + " " + q;
        }

        @GET
        @Path("bean")
        public String bean(@BeanParam Search search) {
            return search.text + " " + search.page + " " + search.cookie;
        }

        @GET
        @Path("cookie")
        public String cookie(@CookieParam("b") Cookie b, @Context HttpHeaders headers) {
            return b.getValue() + " " + headers.getCookies().keySet();
        }

        @POST
        @Path("form")
        public String form(@FormParam("city") String city, Form whole) {
            return city + " " + whole.asMap();
        }

        @POST
        @Path("text")
        public String text(String body) {
            return body;
        }
    }

    @Test
    void everyKindOfParameterFindsItsValue() {
        serve(Sources.class);
        assertThat(post("/sources/all/1;m=3?q=2", "f=6", "H: 4", "Cookie: x=y; c=5", FORM))
                .isEqualTo("200 1|2|3|4|5|6");
        assertThat(post("/sources/all/1", null)).isEqualTo("200 1|null|null|null|null|null");
        assertThat(get("/sources/raw/a%20b?q=c+d%2B")).isEqualTo("200 a%20b c+d%2B");
        assertThat(get("/sources/cookie", "Cookie: a=1; ; =x; b=\"two words\"", "Cookie: c"))
                .isEqualTo("200 two words [a, b, c]");
    }

    @Test
    void anEmptyNumberIsAbsentAndAnEmptyStringIsEmpty() { // R5
        serve(Sources.class);
        assertThat(get("/sources/empty")).isEqualTo("200 5|5|5|5|[]");
        assertThat(get("/sources/empty?n=")).isEqualTo("200 5|5|5||[]");
        assertThat(get("/sources/empty?n=abc"))
                .isEqualTo("404 {\"code\":404,\"message\":\"query param n is not a valid int\"}");
    }

    @Test
    void collectionsTakeEveryValueAndOthersTheFirst() {
        serve(Sources.class);
        assertThat(get("/sources/many?n=3&n=1&n=3")).isEqualTo("200 [3, 1, 3] [3, 1] [1, 3] [3, 1, 3] Optional[3]");
        assertThat(get("/sources/many")).isEqualTo("200 [] [] [] [] Optional.empty");
    }

    @Test
    void aTypeIsMadeByItsOwnFactoryOrConstructor() {
        serve(Sources.class);
        UUID id = new UUID(1, 2);
        assertThat(get("/sources/types?c=RED&d=1.50&t=2024-02-29&b=TRUE&u=" + id, "n: 7"))
                .isEqualTo("200 RED " + id + " 1.50 2024-02-29 true OptionalInt[7]");
        assertThat(get("/sources/types?c=&u=")).isEqualTo("200 null null null null false OptionalInt.empty");
        assertThat(get("/sources/types", "n: x"))
                .isEqualTo("400 {\"code\":400,\"message\":\"header n is not a valid int\"}");
        assertThat(get("/sources/types?c=%4")).startsWith("400 ").contains("The query is malformed");
    }

    @Test
    void aBeanParameterIsFilledThroughFieldsSettersAndConstructors() {
        serve(Sources.class);
        assertThat(get("/sources/bean?q=a", "X-Size: 9", "Cookie: c=k")).isEqualTo("200 a Page[from=1, size=9] k");
    }

    @Test
    void aCharsetIsHonouredOrRefused() { // R7
        serve(Sources.class);
        assertThat(List.of(
                        post("/sources/form", "city=K%C3%B6ln", FORM),
                        post("/sources/form", "city=K%C3%B6ln", FORM + "; charset=UTF-8"),
                        post("/sources/form", "city=K%F6ln", FORM + ";charset=\"iso-8859-1\"")))
                .containsOnly("200 Köln {city=[Köln]}");
        assertThat(post("/sources/text", "K\u00f6ln", "Content-Type: text/plain; charset=ISO-8859-1"))
                .isEqualTo("200 Köln");
        assertThat(post("/sources/text", "x", "Content-Type: text/plain; charset=klingon"))
                .startsWith("415 ")
                .contains("charset");
    }

    @Test
    void aFormWithTooManyFieldsIsRefused() {
        serve(Sources.class);
        assertThat(post("/sources/form", "a&".repeat(10_001), FORM))
                .startsWith("400 ")
                .contains("more than 10000 fields");
    }

    @Path("/points")
    public static class Points {
        @GET
        public String get(@QueryParam("p") @DefaultValue("0x0") List<Point> points) {
            return points.toString();
        }
    }

    public static class PointConverters implements ParamConverterProvider {
        @Override
        public <T> ParamConverter<T> getConverter(Class<T> type, Type generic, Annotation[] annotations) {
            return type != Point.class
                    ? null
                    : new ParamConverter<>() {
                        @Override
                        public T fromString(String text) {
                            return type.cast(new Point(text.charAt(0) - '0', text.charAt(2) - '0'));
                        }

                        @Override
                        public String toString(T value) {
                            return value.toString();
                        }
                    };
        }
    }

    @Test
    void theApplicationsConverterServesElementsAndDefaults() {
        serve(Points.class, PointConverters.class);
        assertThat(get("/points?p=1x2&p=3x4")).isEqualTo("200 [Point[x=1, y=2], Point[x=3, y=4]]");
        assertThat(get("/points")).isEqualTo("200 [Point[x=0, y=0]]");
        assertThat(get("/points?p=1")).startsWith("404 ");
    }

    @Path("/context")
    public static class Contextual {
        @Context
        UriInfo uri;

        @Context
        HttpHeaders headers;

        @Context
        Configuration configuration;

        @GET
        public String get() {
            return uri.getQueryParameters().getFirst("n") + "=" + headers.getHeaderString("n") + " "
                    + configuration.getRuntimeType();
        }

        @GET
        @Path("tagged")
        public Response tagged(@Context Request request) {
            Response.ResponseBuilder early = request.evaluatePreconditions(new EntityTag("v1"));
            return early != null ? early.build() : Response.ok("body").tag("v1").build();
        }

        @GET
        @Path("variant")
        public Response variant(@Context Request request) {
            Variant chosen = request.selectVariant(
                    Variant.languages(Locale.ENGLISH, Locale.GERMAN).build());
            return Response.ok(chosen.getLanguageString()).build();
        }
    }

    @Test
    void aSingletonsContextFieldsFollowEachThreadsRequest() {
        serve(new Contextual());
        assertThat(IntStream.range(0, 600)
                        .parallel()
                        .filter(n -> !get("/context?n=" + n, "n: " + n).equals("200 " + n + "=" + n + " SERVER")))
                .isEmpty();
    }

    @Test
    void theRequestEvaluatesPreconditionsAndSelectsVariants() {
        serve(Contextual.class);
        assertThat(get("/context/tagged", "If-None-Match: \"v0\", W/\"v1\"")).isEqualTo("304");
        assertThat(get("/context/tagged", "If-None-Match: \"v0\"")).isEqualTo("200 body");
        assertThat(get("/context/tagged", "If-Match: W/\"v1\"")).isEqualTo("412");
        RawReply variant = call("GET /context/variant", null, "Accept-Language: en;q=0.5, de");
        assertThat(variant.text() + " " + variant.header("Vary")).isEqualTo("de Accept-Language");
    }
}
