package dev.fairing.dropwizard.wide;

import io.dropwizard.jersey.params.IntParam;
import io.dropwizard.jersey.params.LongParam;
import io.dropwizard.jersey.params.UUIDParam;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.NotEmpty;
import jakarta.validation.constraints.Size;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.CookieParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.MatrixParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.PathSegment;
import jakarta.ws.rs.core.UriInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.UUID;

/** Parameters of every kind. */
@Path("/values")
@Produces(MediaType.APPLICATION_JSON)
@SuppressWarnings("deprecation") // Many services still have these parameter types.
public class Values {
    public enum Colour {
        DARK_RED,
        BLUE
    }

    public static class Paging {
        @QueryParam("limit")
        @DefaultValue("5")
        @Max(10)
        public int limit;

        @HeaderParam("Tenant")
        public String tenant;
    }

    @GET
    @Path("query")
    public List<Object> query(
            @QueryParam("name") Optional<@Size(max = 5) String> name,
            @QueryParam("n") @DefaultValue("5") int n,
            @QueryParam("o") OptionalLong o,
            @QueryParam("tag") List<String> tags,
            @QueryParam("colour") Colour colour) {
        return Arrays.asList(name, n, o, tags, colour);
    }

    @GET
    @Path("id")
    public UUID id(@QueryParam("id") UUIDParam id) {
        return id.get();
    }

    @GET
    @Path("path/{a}/{b: [0-9]+}.{extension}")
    public List<Object> path(
            @PathParam("a") PathSegment a,
            @PathParam("b") LongParam b,
            @PathParam("extension") String extension,
            @MatrixParam("m") String m) {
        return Arrays.asList(a.getPath(), a.getMatrixParameters(), b.get(), extension, m);
    }

    @GET
    @Path("optionals/{p}")
    public List<Object> optionals(
            @PathParam("p") Optional<Integer> p,
            @QueryParam("colour") @DefaultValue("BLUE") Optional<Colour> colour,
            @HeaderParam("N") Optional<Long> n,
            @CookieParam("c") Optional<String> c,
            @MatrixParam("m") Optional<UUID> m) {
        return List.of(p, colour, n, c, m);
    }

    @GET
    @Path("bean")
    public Paging bean(@BeanParam @Valid Paging paging) {
        return paging;
    }

    @GET
    @Path("headers")
    public List<Object> headers(
            @HeaderParam("X-Many") List<String> many, @CookieParam("c") String cookie, @Context HttpHeaders all) {
        return Arrays.asList(
                many,
                cookie,
                new TreeMap<>(all.getRequestHeaders()),
                all.getAcceptableMediaTypes().toString());
    }

    @POST
    @Path("form")
    public List<Object> form(@FormParam("city") Optional<String> city, @FormParam("n") @DefaultValue("1") IntParam n) {
        return Arrays.asList(city, n.get());
    }

    @GET
    @Path("uri/{rest: .*}")
    public List<Object> uri(@Context UriInfo uri) {
        return List.of(
                uri.getRequestUri(),
                uri.getBaseUri(),
                uri.getAbsolutePath(),
                uri.getPath(),
                uri.getPathParameters(),
                uri.getQueryParameters());
    }

    @GET
    @Path("result")
    @NotEmpty
    public String result(@QueryParam("text") String text) {
        return text;
    }
}
