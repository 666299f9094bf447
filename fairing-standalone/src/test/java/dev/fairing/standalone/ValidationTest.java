package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.validation.ConstraintViolationException;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class ValidationTest extends ServerTest {
    public record Line(@Min(1) int quantity) {}

    public record Order(@NotBlank String customer, List<@Valid Line> lines) {}

    public static class Paging {
        @QueryParam("limit")
        @Max(10)
        int size;
    }

    @Path("/")
    public static class Resource {
        static final AtomicInteger GETTER_CALLS = new AtomicInteger();

        @HeaderParam("Tenant")
        @Size(max = 2)
        String tenant;

        @POST
        @Path("orders")
        public String order(@NotNull @Valid Order order, @QueryParam("n") @Max(1) int n) {
            return order.customer();
        }

        @POST
        @Path("lines")
        public void lines(List<@Valid Line> lines) {}

        @GET
        @Path("page")
        public void page(@BeanParam @Valid Paging paging) {}

        @GET
        @Path("getter")
        @NotNull
        public String getName() {
            return "call " + GETTER_CALLS.incrementAndGet();
        }

        @GET
        @Path("result")
        @Valid
        public Line result(@QueryParam("n") int n) {
            return new Line(n);
        }

        @GET
        @Path("response")
        @Valid
        public Response response(@QueryParam("n") int n) {
            return Response.ok(List.of(new Line(n))).build();
        }

        @GET
        @Path("stage")
        @Valid
        public CompletionStage<Line> stage(@QueryParam("n") int n) {
            return CompletableFuture.supplyAsync(() -> new Line(n));
        }

        @GET
        @Path("inside")
        public CompletableFuture<@Valid Line> inside(@QueryParam("n") int n) {
            return CompletableFuture.supplyAsync(() -> new Line(n));
        }

        @GET
        @Path("list")
        public List<@Valid Line> list(@QueryParam("n") int n) {
            return List.of(new Line(n));
        }
    }

    @Path("/greeting")
    public static class Greeting {
        @GET
        public String greet(@QueryParam("name") Optional<@Size(max = 5) String> name) {
            return name.orElse("nobody");
        }
    }

    @Test
    void anInvalidParameterIsA400ThatNamesIt() {
        serve(Resource.class, new Greeting());
        assertThat(get("/greeting?name=Ada")).isEqualTo("200 Ada");
        assertThat(get("/greeting?name=Adelaide"))
                .isEqualTo("400 {\"errors\":[\"query param name size must be between 0 and 5\"]}");
        assertThat(get("/page?limit=11"))
                .isEqualTo("400 {\"errors\":[\"query param limit must be less than or equal to 10\"]}");
        assertThat(get("/page", "Tenant: long"))
                .isEqualTo("400 {\"errors\":[\"header Tenant size must be between 0 and 2\"]}");
    }

    @Test
    void anInvalidBodyIsA422ThatListsEveryFault() {
        serve(Resource.class);
        assertThat(post("/orders", "{\"customer\":\"Ada\",\"lines\":[{\"quantity\":1}]}", JSON))
                .isEqualTo("200 Ada");
        assertThat(post("/orders", "{\"customer\":\" \",\"lines\":[{\"quantity\":1},{\"quantity\":0}]}", JSON))
                .isEqualTo(
                        "422 {\"errors\":[\"customer must not be blank\",\"lines[1].quantity must be greater than or equal to 1\"]}");
        assertThat(post("/orders", "", JSON)).isEqualTo("422 {\"errors\":[\"The request body must not be null\"]}");
        assertThat(post("/orders?n=2", "", JSON)).startsWith("400 ");
        assertThat(post("/lines", "[{\"quantity\":1},{\"quantity\":0}]", JSON))
                .isEqualTo("422 {\"errors\":[\"[1].quantity must be greater than or equal to 1\"]}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/result", "/response", "/stage", "/inside", "/list"})
    void anInvalidResultIsA500WithNoDetail(String path) {
        serve(Resource.class);
        assertThat(get(path + "?n=1")).startsWith("200 ").contains("{\"quantity\":1}");
        assertThat(get(path + "?n=0")).startsWith("500 ").doesNotContain("quantity");
    }

    @Test
    void aResourceMethodNamedLikeAGetterRunsOnlyForItsOwnRequests() {
        serve(Resource.class);
        int before = Resource.GETTER_CALLS.get();
        assertThat(get("/page")).isEqualTo("204");
        assertThat(get("/getter")).isEqualTo("200 call " + (before + 1));
    }

    public static class OwnMapper implements ExceptionMapper<ConstraintViolationException> {
        @Override
        public Response toResponse(ConstraintViolationException e) {
            return Response.status(409)
                    .entity(e.getConstraintViolations().size())
                    .build();
        }
    }

    @Test
    void theApplicationsMapperForTheStandardExceptionTakesOver() {
        serve(new Greeting(), OwnMapper.class);
        assertThat(get("/greeting?name=Adelaide")).isEqualTo("409 1");
    }
}
