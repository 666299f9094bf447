package dev.fairing.dropwizard.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.dropwizard.jersey.caching.CacheControl;
import io.dropwizard.validation.Validated;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.GenericEntity;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.NewCookie;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.InputStream;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.glassfish.jersey.media.multipart.FormDataParam;

/** Entities in and out, and the headers that go with them. */
@Path("/bodies")
public class Bodies {
    public interface Strict {}

    public record Order(
            @NotBlank String customer,
            @Min(value = 1, groups = Strict.class) int quantity,
            LocalDate day) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    public interface Shape {}

    public record Circle(int radius) implements Shape {}

    @POST
    @Path("order")
    @Consumes(MediaType.APPLICATION_JSON)
    @Produces(MediaType.APPLICATION_JSON)
    public Order order(@NotNull @Valid Order order) {
        return order;
    }

    @PUT
    @Path("order")
    public void strict(@Valid @Validated(Strict.class) Order order) {}

    @POST
    @Path("echo")
    public byte[] echo(InputStream body) throws IOException {
        return body.readAllBytes();
    }

    @POST
    @Path("either")
    @Consumes("text/*")
    public String text(String text) {
        return "text " + text;
    }

    @POST
    @Path("either")
    @Consumes(MediaType.APPLICATION_JSON)
    public Map<String, Object> json(Map<String, Object> json) {
        return json;
    }

    @GET
    @Path("either")
    @Produces({"text/plain;qs=0.5", "text/html;charset=UTF-8"})
    public String page() {
        return "é";
    }

    @GET
    @Path("either")
    @Produces(MediaType.APPLICATION_JSON)
    public List<Shape> shapes() {
        return List.of(new Circle(1));
    }

    @GET
    @Path("untyped")
    public Object untyped(@QueryParam("text") boolean text) {
        return text ? "text" : new Circle(2);
    }

    @GET
    @Path("generic")
    public Response generic() {
        return Response.ok(new GenericEntity<List<Shape>>(List.of(new Circle(3))) {})
                .build();
    }

    @GET
    @Path("optional")
    public Optional<String> optional(@QueryParam("text") String text) {
        return Optional.ofNullable(text);
    }

    @GET
    @Path("sized")
    @Produces(MediaType.TEXT_PLAIN)
    @CacheControl(maxAge = 60)
    public Response sized(@QueryParam("n") int n, @QueryParam("type") String type, @Context Request request) {
        EntityTag tag = new EntityTag("v1");
        Response.ResponseBuilder unchanged = request.evaluatePreconditions(tag);
        return unchanged != null
                ? unchanged.build()
                : Response.ok("x".repeat(n)).type(type).tag(tag).build();
    }

    @GET
    @Path("stream")
    public StreamingOutput stream(@QueryParam("n") int n) {
        return out -> {
            for (int i = 0; i < n; i++) {
                out.write(("line " + i + "\n").getBytes(UTF_8));
                out.flush();
            }
        };
    }

    @GET
    @Path("status/{code}")
    public Response status(@PathParam("code") int code, @QueryParam("text") String text, @QueryParam("pad") int pad) {
        return Response.status(code)
                .entity(text)
                .header("X-Twice", "1")
                .header("X-Twice", "2")
                .header("X-Pad", "p".repeat(pad))
                .header("Location", "elsewhere")
                .header("Vary", "Origin")
                .cookie(new NewCookie.Builder("c").value("v").build())
                .build();
    }

    @HEAD
    @Path("head")
    @Produces(MediaType.TEXT_PLAIN)
    public Response head(@QueryParam("n") Integer n) {
        return Response.ok().header("Content-Length", n).build();
    }

    @POST
    @Path("parts")
    @Consumes(MediaType.MULTIPART_FORM_DATA)
    public String parts(@FormDataParam("a") String a) {
        return a;
    }

    @GET
    @Path("custom")
    @Extensions.Shouted
    public Extensions.Word custom(@QueryParam("word") @DefaultValue("hi") Extensions.Word word) {
        return word;
    }

    @GET
    @Path("word")
    public Extensions.Word word() {
        return new Extensions.Word("plain");
    }

    @POST
    @Path("custom")
    @Extensions.Shouted
    public Extensions.Word read(Extensions.Word word) {
        return word;
    }
}
