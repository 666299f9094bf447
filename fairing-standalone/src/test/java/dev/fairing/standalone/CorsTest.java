package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fairing.testkit.RawReply;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CorsTest extends ServerTest {
    private static final String SHOP = "Origin: https://shop.example";
    private static final String ALLOWED = "Access-Control-Allow-Origin";

    @Path("/")
    public static class Orders {
        @GET
        public Response list() {
            return Response.ok("ok").header("Vary", "Accept").build();
        }

        @PUT
        @RolesAllowed("staff")
        public void put() {}
    }

    @ParameterizedTest
    @CsvSource({
        "https://shop.example, true",
        "https://a.b.preview.example, true",
        "http://shop.example, false",
        "https://shop.example.evil, false",
        "https://evilpreview.example, false",
        "https://preview.example, false",
        "https://evil/.preview.example, false",
        "null, false"
    })
    void onlyTheNamedOriginsMayReadAReply(String origin, boolean allowed) {
        builder.cors(Cors.from("HTTPS://Shop.example:443/", "https://*.preview.example")
                .allowCredentials());
        serve(new Orders());
        RawReply reply = call("GET /", null, "Origin: " + origin);
        assertThat(reply.header(ALLOWED)).isEqualTo(allowed ? origin : null);
        assertThat(reply.header("Access-Control-Allow-Credentials")).isEqualTo(allowed ? "true" : null);
        assertThat(reply.header("Vary")).isEqualTo("Accept,Origin");
    }

    @Test
    void aPreflightNeedsNoLoginAndIsRefusedForWhatIsNotAllowed() {
        builder.cors(Cors.from("https://shop.example")
                .allowMethods("get", "PUT")
                .allowHeaders("Authorization")
                .maxAge(Duration.ofMinutes(1)));
        serve(new Orders());
        RawReply reply = call(
                "OPTIONS /",
                null,
                SHOP,
                "Access-Control-Request-Method: PUT",
                "Access-Control-Request-Headers: authorization");
        assertThat(List.of(
                        reply.status(),
                        reply.header(ALLOWED),
                        reply.header("Access-Control-Allow-Methods"),
                        reply.header("Access-Control-Allow-Headers"),
                        reply.header("Access-Control-Max-Age")))
                .containsExactly(204, "https://shop.example", "GET, PUT", "authorization", "60");
        assertThat(List.of(
                        call("OPTIONS /", null, SHOP, "Access-Control-Request-Method: DELETE"),
                        call(
                                "OPTIONS /",
                                null,
                                SHOP,
                                "Access-Control-Request-Method: PUT",
                                "Access-Control-Request-Headers: authorization, x-other"),
                        call("OPTIONS /", null, "Origin: https://evil", "Access-Control-Request-Method: PUT")))
                .allMatch(refused -> refused.status() == 403 && refused.header(ALLOWED) == null);
        assertThat(call("OPTIONS /", null, SHOP).header("Allow")).contains("PUT");
    }

    @Test
    void aPageCanReadErrorsTooAlsoThoseOfTheTransport() {
        builder.cors(Cors.from("*").exposeHeaders("Location")).requestIds(true);
        serve(new Orders());
        assertThat(List.of(
                        call("PUT /", "", SHOP),
                        call("GET /absent", null, SHOP),
                        call("GET /" + "x".repeat(9_000), null, SHOP)))
                .allSatisfy(reply -> assertThat(List.of(
                                reply.header(ALLOWED),
                                reply.header("Access-Control-Expose-Headers"),
                                reply.header("X-Request-Id").length()))
                        .containsExactly("*", "Location, X-Request-Id", 36))
                .map(RawReply::status)
                .containsExactly(401, 404, 414);
    }

    @Test
    void aRuleThatCouldNeverMatchOrIsUnsafeIsRefused() {
        assertThatThrownBy(() -> Cors.from("shop.example")).hasMessageContaining("is no origin");
        assertThatThrownBy(() -> Cors.from("https://shop.example/app")).hasMessageContaining("no path");
        assertThatThrownBy(() -> Cors.from("*").allowCredentials()).hasMessageContaining("Name the origins");
        assertThatThrownBy(() -> Cors.from("*").allowHeaders("A, B")).hasMessageContaining("argument of its own");
    }
}
