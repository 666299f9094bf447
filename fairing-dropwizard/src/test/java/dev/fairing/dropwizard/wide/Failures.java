package dev.fairing.dropwizard.wide;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.RedirectionException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletionException;

/** Every way to fail. */
@Path("/failures")
public class Failures {
    public static class Teapot extends RuntimeException {
        public Teapot() {
            super("short");
        }

        Teapot(String mood) {
            super(mood);
        }
    }

    public static class Teapots implements ExceptionMapper<Teapot> {
        @Override
        public Response toResponse(Teapot teapot) {
            return switch (teapot.getMessage()) {
                case "silent" -> null;
                case "broken" -> throw new IllegalStateException("the mapper is broken");
                default -> Response.status(418).entity(teapot.getMessage()).build();
            };
        }
    }

    public static class Unwritable {
        public String getValue() {
            throw new IllegalStateException("no value");
        }
    }

    public static class Unlinked {
        public String getValue() {
            throw new NoClassDefFoundError("missing");
        }
    }

    static Throwable named(String kind) {
        return switch (kind) {
            case "runtime" -> new IllegalArgumentException("hidden");
            case "checked" -> new IOException("hidden");
            case "error" -> new AssertionError("hidden");
            case "gone" -> new WebApplicationException("It is gone", 410);
            case "entity" ->
                new WebApplicationException(Response.status(402).entity("pay").build());
            case "redirect" -> new RedirectionException(303, URI.create("values/bean"));
            case "wrapped" -> new CompletionException(new Teapot());
            default -> new Teapot(kind);
        };
    }

    @GET
    @Path("thrown/{kind}")
    public String thrown(@PathParam("kind") String kind) throws Throwable {
        throw named(kind);
    }

    @GET
    @Path("unwritable")
    @Produces(MediaType.APPLICATION_JSON)
    public Unwritable unwritable() {
        return new Unwritable();
    }

    @GET
    @Path("writerless")
    @Produces("image/png")
    public Unwritable writerless() {
        return new Unwritable();
    }

    @GET
    @Path("stream")
    public StreamingOutput stream() {
        return out -> {
            out.write('x');
            throw new Teapot();
        };
    }

    @GET
    @Path("unlinked")
    @Produces(MediaType.APPLICATION_JSON)
    public Unlinked unlinked() {
        return new Unlinked();
    }

    @GET
    @Path("unlinked-stream")
    public StreamingOutput unlinkedStream() {
        return out -> {
            throw new NoClassDefFoundError("missing");
        };
    }

    @GET
    @Path("interrupted")
    public String interrupted() {
        Thread.currentThread().interrupt();
        return "short";
    }
}
