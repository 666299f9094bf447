package dev.fairing.dropwizard.wide;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonView;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.glassfish.jersey.server.ContainerRequest;

/** JSON entities whose reading and writing depend on Jackson's annotations, or on what else happens to the body. */
@Path("/json")
@Produces(MediaType.APPLICATION_JSON)
public class Views {
    interface Open {}

    interface Secret {}

    @Retention(RetentionPolicy.RUNTIME)
    @JacksonAnnotationsInside
    @JsonView(Open.class)
    public @interface OpenOnly {}

    public static class Account {
        @JsonView(Open.class)
        public String name = "ada";

        @JsonView(Secret.class)
        public String password = "hidden";
    }

    @GET
    @Path("view")
    @JsonView(Open.class)
    public Account view() {
        return new Account();
    }

    @GET
    @Path("bundled")
    @OpenOnly
    public Account bundled() {
        return new Account();
    }

    @POST
    @Path("view")
    public Account read(@JsonView(Open.class) Account account) {
        return account;
    }

    @POST
    @Path("twice")
    public Account twice(Account first, @Context ContainerRequestContext request) {
        return ((ContainerRequest) request).readEntity(Account.class);
    }

    /** Buffers the body of a request that asks for it. */
    public static class Buffering implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            if (request.getHeaderString("X-Buffer") != null) {
                ((ContainerRequest) request).bufferEntity();
            }
        }
    }
}
