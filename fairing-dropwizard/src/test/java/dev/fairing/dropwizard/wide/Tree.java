package dev.fairing.dropwizard.wide;

import com.codahale.metrics.annotation.Timed;
import io.dropwizard.auth.Auth;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;

/** Templates that compete, and sub-resources. */
@Path("/tree")
public class Tree {
    @Path("/tree/new/{rest}")
    public static class Rival {
        @PUT
        public String put(@PathParam("rest") String rest) {
            return "rival " + rest;
        }
    }

    public static class Branch {
        @GET
        @Timed
        public String here(@Context UriInfo uri) {
            return uri.getMatchedURIs() + " " + uri.getPathParameters();
        }

        @POST
        @Path("leaf")
        @Consumes(MediaType.TEXT_PLAIN)
        public String leaf(String text) {
            return "leaf " + text;
        }

        @Path("{depth: [0-9]}")
        public Object deeper() {
            return new Branch();
        }
    }

    public static class Injected {
        @PathParam("kind")
        String kind;

        @GET
        public String kind() {
            return kind;
        }
    }

    /** No locator declares it, so nothing can know beforehand that it needs a servlet object. */
    public static class Surprise {
        @GET
        @Path("user")
        public String user(@Auth Secured.User user, @Context HttpServletRequest request) {
            return request.getRemoteUser() + " " + request.getAuthType();
        }

        @GET
        public String address(@Context HttpServletRequest request, @Context HttpServletResponse response) {
            response.addHeader("X-Servlet", request.getRequestURI());
            return request.getRemoteAddr() + " " + request.getAttribute("turns");
        }
    }

    @GET
    public String root() {
        return "root";
    }

    @GET
    @Path("new/")
    public String fresh() {
        return "new";
    }

    @DELETE
    @Path("{id}")
    public String delete(@PathParam("id") String id) {
        return "delete " + id;
    }

    @GET
    @Path("{a}-{b}")
    public String pair(@PathParam("a") String a, @PathParam("b") String b) {
        return a + "|" + b;
    }

    @GET
    @Path("a b")
    public String spaced() {
        return "spaced";
    }

    @Path("branch/{name}")
    public Branch branch(@PathParam("name") String name) {
        return name.equals("none") ? null : new Branch();
    }

    @Path("any/{kind}")
    public Object any(@PathParam("kind") String kind) {
        return switch (kind) {
            case "class" -> Injected.class;
            case "servlet" -> new Surprise();
            default -> throw new Failures.Teapot(kind);
        };
    }
}
