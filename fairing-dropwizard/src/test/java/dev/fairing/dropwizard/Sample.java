package dev.fairing.dropwizard;

import dev.fairing.NonBlocking;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.StreamingOutput;
import jakarta.ws.rs.core.UriInfo;
import java.util.concurrent.Semaphore;

/** A small resource for the tests of settings and lanes. */
@Path("/")
@Produces(MediaType.TEXT_PLAIN)
public class Sample {
    final Semaphore entered = new Semaphore(0);
    final Semaphore release = new Semaphore(0);

    @GET
    @Path("text")
    public String text(@QueryParam("n") @DefaultValue("2") int n) {
        return "x".repeat(n);
    }

    @GET
    @Path("files/{name}")
    public String file(@PathParam("name") String name) {
        return name.repeat(100);
    }

    @PUT
    @Path("text")
    public String put(String body) {
        return body;
    }

    @POST
    @Path("text")
    public String post(String body) {
        return body;
    }

    @GET
    @Path("where")
    public String where(@Context UriInfo uri, @Context SecurityContext security) {
        return uri.getBaseUri() + " " + uri.getPath() + " " + security.isSecure();
    }

    @GET
    @Path("remote")
    public String remote(@Context HttpServletRequest request) {
        return request.getRemoteAddr() + ":" + request.getRemotePort() + " " + request.getLocalAddr() + ":"
                + request.getLocalPort();
    }

    @GET
    @Path("loop")
    @NonBlocking
    public String loop() {
        return Thread.currentThread().getName();
    }

    @GET
    @Path("held")
    public Response held(@QueryParam("status") @DefaultValue("200") int status) throws InterruptedException {
        entered.release();
        release.acquire();
        return Response.status(status).entity(status == 200 ? "released" : null).build();
    }

    @GET
    @Path("torn")
    public StreamingOutput torn() {
        return out -> {
            out.write(new byte[100_000]);
            throw new IllegalStateException("halfway");
        };
    }
}
