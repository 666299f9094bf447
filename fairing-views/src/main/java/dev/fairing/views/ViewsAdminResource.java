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
import org.jspecify.annotations.Nullable;

/** Also lets anyone write any view, by {@code PUT} and {@code DELETE}. It belongs on a private port. A sub-resource locator that returns one must pass it through {@code ResourceContext.initResource}, or it cannot see the preconditions of a request. */
@Path("views")
public class ViewsAdminResource extends ViewsResource {
    private final Views views;

    /** The host sets it. It is no parameter, so that the methods stay those that subclasses override. */
    @Context
    private @Nullable HttpHeaders request;

    /** Serves these. */
    public ViewsAdminResource(Views views) {
        super(views);
        this.views = views;
    }

    /** See {@link Views#put(String, byte[], HttpHeaders)}. */
    @PUT
    @Path("{key: .+}")
    public void put(@PathParam("key") String key, InputStream json) throws IOException {
        try {
            views.write(key, json.readNBytes(Inputs.MAX_VIEW_BYTES + 1), request);
        } catch (ViewException e) {
            throw e.toReply();
        }
    }

    /** See {@link Views#delete(String, HttpHeaders)}. */
    @DELETE
    @Path("{key: .+}")
    public void delete(@PathParam("key") String key) {
        try {
            views.write(key, null, request);
        } catch (ViewException e) {
            throw e.toReply();
        }
    }
}
