package dev.fairing.dropwizard.servlet;

import dev.fairing.dropwizard.jersey.Destination;
import dev.fairing.dropwizard.jersey.Lookup;
import dev.fairing.dropwizard.lanes.Lane;
import dev.fairing.dropwizard.lanes.Lanes;
import dev.fairing.dropwizard.lanes.PlainUris;
import io.dropwizard.jersey.DropwizardResourceConfig;
import io.dropwizard.jersey.setup.JerseyServletContainer;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import org.glassfish.jersey.internal.util.collection.Value;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.servlet.WebConfig;

/** Jersey's servlet, which gives to the engine every request that the engine can serve identically. */
public final class EngineServlet extends JerseyServletContainer {
    /** The request attribute that holds a {@link Handover}. */
    public static final String HANDOVER = Handover.class.getName();

    /** A request that the engine has begun on the direct lane, and that has turned out to need the servlet container. */
    public interface Handover {
        void arrived(HttpServletRequest request, HttpServletResponse response);
    }

    private final transient Lanes lanes;
    private final transient PlainUris uris = new PlainUris();

    public EngineServlet(DropwizardResourceConfig resources, Lanes lanes) {
        super(resources);
        this.lanes = lanes;
    }

    @Override
    protected void init(WebConfig config) throws ServletException {
        super.init(config);
        lanes.link(getApplicationHandler());
    }

    @Override
    public void reload(ResourceConfig resources) {
        lanes.unlink("Jersey is reloading");
        super.reload(resources);
        lanes.link(getApplicationHandler());
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        if (request.getAttribute(HANDOVER) instanceof Handover handover) {
            request.removeAttribute(HANDOVER);
            handover.arrived(request, response);
            return;
        }
        String path = request.getRequestURI();
        StringBuffer url = request.getRequestURL();
        String origin = url.substring(0, Math.max(0, url.indexOf("/", "https://".length())));
        URI base = PlainUris.isPlainPath(path) && PlainUris.isPlainQuery(request.getQueryString())
                ? uris.base(origin, request.getContextPath() + request.getServletPath())
                : null;
        if (base == null) {
            super.service(request, response);
        } else {
            service(base, PlainUris.request(base, path, request.getQueryString()), request, response);
        }
    }

    @Override
    public Value<Integer> service(URI base, URI target, HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        Lanes.Linked linked = lanes.linked();
        if (linked == null) {
            lanes.count(null, Lane.JERSEY);
            return super.service(base, target, request, response);
        }
        List<String> contentType = Collections.list(request.getHeaders(HttpHeaders.CONTENT_TYPE));
        String path = target.getRawPath();
        // Jersey cuts the base off by its length, whatever the two spell.
        int below = base.normalize().getRawPath().length();
        // Filters may have changed the request, so what a connector has looked up does not hold.
        Lookup lookup = linked.host()
                .lookUp(
                        request.getMethod(),
                        "/" + path.substring(Math.min(below, path.length())),
                        contentType,
                        Collections.list(request.getHeaders(HttpHeaders.ACCEPT)));
        Destination destination = lookup.destination();
        boolean forEngine = request.getDispatcherType() == DispatcherType.REQUEST
                && (destination == null || destination.jerseyReason() == null);
        InputStream body = forEngine ? BodyTypes.bodyOf(request, contentType) : null;
        lanes.count(destination, body == null ? Lane.JERSEY : Lane.FILTERED);
        if (body == null) {
            return super.service(base, target, request, response);
        }
        linked.engine()
                .handle(new ServletExchange(
                        request, response, body, new Target(base, target, lookup), linked.scheduler()));
        return response::getStatus;
    }
}
