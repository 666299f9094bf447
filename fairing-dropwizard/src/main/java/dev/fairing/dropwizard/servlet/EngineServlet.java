package dev.fairing.dropwizard.servlet;

import dev.fairing.dropwizard.jersey.Destination;
import dev.fairing.dropwizard.jersey.Lookup;
import dev.fairing.dropwizard.jersey.WriteWatch;
import dev.fairing.dropwizard.lanes.BodyKind;
import dev.fairing.dropwizard.lanes.Lane;
import dev.fairing.dropwizard.lanes.LaneRules;
import dev.fairing.dropwizard.lanes.Lanes;
import dev.fairing.dropwizard.lanes.PlainUris;
import dev.fairing.dropwizard.lanes.Target;
import io.dropwizard.jersey.DropwizardResourceConfig;
import io.dropwizard.jersey.setup.JerseyServletContainer;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.ee10.servlet.ServletApiRequest;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpURI;
import org.glassfish.jersey.internal.util.collection.Value;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.servlet.WebConfig;
import org.jspecify.annotations.Nullable;

/** Jersey's servlet, which gives to the engine every request that the engine can serve identically. */
public final class EngineServlet extends JerseyServletContainer {
    /** With a usual port spelt out, which Jersey would keep, the URL is left to Jersey. */
    private static final Pattern ORIGIN = Pattern.compile("(https?)://([^/]+)(?<!:80|:443)/");

    private final transient Lanes lanes;
    private final transient WriteWatch writes;
    private final transient PlainUris uris = new PlainUris();

    public EngineServlet(DropwizardResourceConfig resources, Lanes lanes, WriteWatch writes) {
        super(resources);
        this.writes = writes;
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
        writes.serving(request);
        try {
            route(request, response);
        } finally {
            writes.serving(null);
        }
    }

    private void route(HttpServletRequest request, HttpServletResponse response) throws ServletException, IOException {
        DirectAccess direct = directAccessTo(request);
        DirectAccess.Arrival late = direct == null ? null : direct.takeArrival();
        if (late != null) {
            late.arrived(request, response).leave();
            return;
        }
        if (lanes.agents().isTracing()) {
            // An agent learns the start of the route in Jersey's own method, which then calls the one below.
            super.service(request, response);
            return;
        }
        Lanes.Linked linked = lanes.linked();
        if (direct != null
                && linked != null
                && request instanceof ServletApiRequest jettys
                && direct.isAsSent(jettys.getRequest())) {
            // No filter has wrapped the request, so what the connector has looked up still holds.
            serve(linked, direct, direct.target(), request, response);
            return;
        }
        String path = request.getRequestURI();
        URI base = PlainUris.isPlainPath(path) && PlainUris.isPlainQuery(request.getQueryString())
                ? plainBase(request)
                : null;
        if (base == null) {
            super.service(request, response);
        } else {
            service(base, PlainUris.request(base, path, request.getQueryString()), request, response);
        }
    }

    /** Jersey takes the scheme and the host from the request's URL, which a wrapper may have changed. */
    private @Nullable URI plainBase(HttpServletRequest request) {
        String path = request.getContextPath() + request.getServletPath();
        if (request instanceof ServletApiRequest jettys) {
            HttpURI uri = jettys.getRequest().getHttpURI();
            return uri.hasAuthority() && uri.getScheme() != null && uri.getUser() == null
                    ? uris.base(uri.getScheme(), uri.getAuthority(), path)
                    : null;
        }
        Matcher url = ORIGIN.matcher(request.getRequestURL());
        return url.lookingAt() ? uris.base(url.group(1), url.group(2), path) : null;
    }

    @Override
    public Value<Integer> service(URI base, URI target, HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        Lanes.Linked linked = lanes.linked();
        DirectAccess direct = directAccessTo(request);
        if (linked == null) {
            count(direct, null, Lane.JERSEY);
            return super.service(base, target, request, response);
        }
        String path = target.getRawPath();
        // Jersey cuts the base off by its length, whatever the two spell.
        int below = base.normalize().getRawPath().length();
        Lookup lookup = linked.host()
                .lookUp(
                        request.getMethod(),
                        "/" + path.substring(Math.min(below, path.length())),
                        lines(request, HttpHeader.CONTENT_TYPE),
                        lines(request, HttpHeader.ACCEPT));
        return serve(linked, direct, new Target(base, target, lookup), request, response);
    }

    private Value<Integer> serve(
            Lanes.Linked linked,
            @Nullable DirectAccess direct,
            Target target,
            HttpServletRequest request,
            HttpServletResponse response)
            throws ServletException, IOException {
        ServletBody body = new ServletBody(request);
        Lane lane = LaneRules.atServlet(
                direct != null,
                request.getDispatcherType(),
                target.lookup(),
                BodyKind.of(lines(request, HttpHeader.CONTENT_TYPE)),
                body::peek);
        count(direct, target.lookup().destination(), lane);
        if (lane == Lane.JERSEY) {
            return super.service(target.base(), target.request(), request, response);
        }
        ServletReply reply = new ServletReply(request, response);
        linked.engine().handle(new ServletExchange(direct, reply, body, target, linked));
        reply.throwUnmapped();
        return response::getStatus;
    }

    private static @Nullable DirectAccess directAccessTo(HttpServletRequest request) {
        return request.getAttribute(DirectAccess.ATTRIBUTE) instanceof DirectAccess direct ? direct : null;
    }

    private static List<String> lines(HttpServletRequest request, HttpHeader header) {
        return request instanceof ServletApiRequest jettys
                ? LaneRules.linesOf(jettys.getFields(), header)
                : Collections.list(request.getHeaders(header.asString()));
    }

    /** A direct request is counted when it ends, so that one which a filter answers is counted too. */
    private void count(@Nullable DirectAccess direct, @Nullable Destination destination, Lane lane) {
        if (direct == null) {
            lanes.count(destination, lane);
        } else {
            direct.reached(destination, lane);
        }
    }
}
