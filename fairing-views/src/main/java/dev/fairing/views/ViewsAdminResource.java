package dev.fairing.views;

import dev.fairing.views.document.Inputs;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.IOException;
import java.io.InputStream;

/** Also lets anyone write any view, by {@code PUT} and {@code DELETE}. It belongs on a private port. */
@Path("views")
public class ViewsAdminResource extends ViewsResource {
    private final Views views;

    /** Serves these. */
    public ViewsAdminResource(Views views) {
        super(views);
        this.views = views;
    }

    /** See {@link Views#put(String, byte[], HttpHeaders)}. */
    @PUT
    @Path("{key: .+}")
    public void put(@PathParam("key") String key, InputStream json, @Context HttpHeaders request) throws IOException {
        try {
            views.put(key, json.readNBytes(Inputs.MAX_VIEW_BYTES + 1), request);
        } catch (ViewException e) {
            throw e.toReply();
        }
    }

    /** See {@link Views#delete(String, HttpHeaders)}. */
    @DELETE
    @Path("{key: .+}")
    public void delete(@PathParam("key") String key, @Context HttpHeaders request) {
        try {
            views.delete(key, request);
        } catch (ViewException e) {
            throw e.toReply();
        }
    }
}
