package dev.fairing.views;

import dev.fairing.views.document.Inputs;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Also lets anyone write any view, by {@code PUT} and {@code DELETE}. It belongs on a private port. A sub-resource locator that returns one must pass it through {@code ResourceContext.initResource}, or it cannot see the preconditions of a request. */
@Path("views")
public class ViewsAdminResource extends ViewsResource implements DynamicFeature {
    private final AtomicBoolean warned = new AtomicBoolean();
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
            views.write(key, json.readNBytes(Inputs.MAX_VIEW_BYTES + 1), request());
        } catch (ViewException e) {
            throw e.toReply();
        }
    }

    /** See {@link Views#delete(String, HttpHeaders)}. */
    @DELETE
    @Path("{key: .+}")
    public void delete(@PathParam("key") String key) {
        try {
            views.write(key, null, request());
        } catch (ViewException e) {
            throw e.toReply();
        }
    }

    private @Nullable HttpHeaders request() {
        if (request == null && !warned.getAndSet(true)) {
            LoggerFactory.getLogger(Views.class)
                    .warn(
                            "{} was not given the request's headers, so it cannot check If-Match or If-None-Match. Register it, or pass it through ResourceContext.initResource",
                            getClass().getName());
        }
        return request;
    }

    /** Does nothing. Dropwizard sets the fields of a registered object only if that is also a provider. */
    @Override
    public void configure(ResourceInfo method, FeatureContext context) {}
}
