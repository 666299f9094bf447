package dev.fairing.views;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;

/** Lets anyone read any view, by {@code GET /views/{key}}. */
@Path("views")
public class ViewsResource {
    private final Views views;

    /** Serves these. */
    public ViewsResource(Views views) {
        this.views = views;
    }

    /** See {@link Views#reply}. */
    @GET
    @Path("{key: .+}")
    public Response get(@PathParam("key") String key, @Context HttpHeaders request, @Context UriInfo uri) {
        return views.reply(key, request, uri);
    }
}
