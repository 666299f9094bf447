package dev.fairing.dropwizard.lanes;

import dev.fairing.dropwizard.jersey.Destination;
import dev.fairing.dropwizard.jersey.Lookup;
import dev.fairing.dropwizard.jersey.Obstacle;
import dev.fairing.netty.request.WireExchange;
import jakarta.servlet.DispatcherType;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.http.CompressedContentFormat;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides a lane: for a route in the lane table, for a request that reaches Fairing's connector, and
 * for one that reaches the end of the filter chain. When in doubt, it takes the slower lane.
 */
public final class LaneRules {
    private static final Obstacle JETTY_CONNECTOR = new Obstacle(
            "no connector has type: fairing",
            "Change the application connector's type from http to fairing, or from https to fairing-https.");

    /** An obstacle, and the fastest lane that it leaves open. */
    record Limit(Lane lane, Obstacle obstacle) {}

    /** A request that has reached Fairing's connector. */
    public interface Candidate {
        WireExchange wire();

        HttpFields getHeaders();

        /** The URI of a path on the host that the request is for. It is null if Jetty might refuse or respell that host. */
        @Nullable
        URI base(PlainUris uris, String path);
    }

    private final Service service;
    private final PlainUris uris = new PlainUris();

    public LaneRules(Service service) {
        this.service = service;
    }

    /** Everything that keeps a route off the direct lane, with the slowest lane first. */
    List<Limit> limitsOf(Destination route, ServletChain chain) {
        List<Limit> limits = new ArrayList<>();
        service.lanes().obstacles().forEach(obstacle -> limits.add(new Limit(Lane.JERSEY, obstacle)));
        route.obstacles().forEach(obstacle -> limits.add(new Limit(Lane.JERSEY, obstacle)));
        if (!service.hasDirectLane()) {
            limits.add(new Limit(Lane.FILTERED, JETTY_CONNECTOR));
        }
        chain.obstacles().forEach(obstacle -> limits.add(new Limit(Lane.FILTERED, obstacle)));
        return limits;
    }

    /**
     * Decides on the event loop whether a request takes the direct lane.
     *
     * @return null if it crosses the bridge to Jetty's handlers instead
     */
    public @Nullable DirectRoute atConnector(Lanes.Linked linked, ServletChain chain, Candidate request) {
        WireExchange wire = request.wire();
        String path = wire.path();
        String canonical = PlainUris.canonical(path);
        if (!chain.obstacles().isEmpty()
                || canonical == null
                || !chain.leadsToJersey(wire.method(), path, canonical)
                || !isOrdinary(wire, request.getHeaders(), chain)) {
            return null;
        }
        List<String> contentType = linesOf(request.getHeaders(), HttpHeader.CONTENT_TYPE);
        Lookup lookup = linked.host()
                .lookUp(
                        wire.method(),
                        path.substring(chain.basePath().length()),
                        contentType,
                        linesOf(request.getHeaders(), HttpHeader.ACCEPT));
        if (isLeftToJersey(lookup, BodyKind.of(contentType), () -> wire.bodyLength() > 0)) {
            return null;
        }
        URI base = request.base(uris, chain.basePath());
        if (base == null) {
            return null;
        }
        boolean filtered = chain.runsApplicationCode(canonical);
        return new DirectRoute(
                new Target(base, PlainUris.request(base, path, wire.query()), lookup),
                canonical,
                filtered || chain.runsOwnCode() || linked.host().usesServletObjects(lookup),
                !filtered && linked.host().isNonBlocking(lookup));
    }

    /**
     * Decides the lane of a request that has passed its servlet filters, which may have changed it or read its body.
     *
     * @param direct whether it has come along the direct lane
     * @param hasBody asked only for a form
     */
    public static Lane atServlet(
            boolean direct, DispatcherType dispatch, Lookup lookup, BodyKind kind, BooleanSupplier hasBody) {
        if (dispatch != DispatcherType.REQUEST || isLeftToJersey(lookup, kind, hasBody)) {
            return Lane.JERSEY;
        }
        return direct ? Lane.DIRECT : Lane.FILTERED;
    }

    private static boolean isLeftToJersey(Lookup lookup, BodyKind kind, BooleanSupplier hasBody) {
        Destination destination = lookup.destination();
        return (destination != null && destination.isOnJersey())
                || kind == BodyKind.MALFORMED
                || (kind == BodyKind.FORM && !hasBody.getAsBoolean());
    }

    /** Whether Jetty would neither refuse the request nor change anything in it. */
    private static boolean isOrdinary(WireExchange wire, HttpFields headers, ServletChain chain) {
        boolean hasHost = false;
        for (int i = 0; i < headers.size(); i++) {
            HttpField field = headers.getField(i);
            HttpHeader name = field.getHeader();
            hasHost |= name == HttpHeader.HOST && !field.getValue().isEmpty();
            // Jetty's gzip handler inflates a compressed body, and takes its own suffix off entity tags.
            if (name == HttpHeader.CONTENT_ENCODING
                    || ((name == HttpHeader.IF_NONE_MATCH || name == HttpHeader.IF_MATCH)
                            && field.getValue().contains(CompressedContentFormat.GZIP.getEtagSuffix()))) {
                return false;
            }
        }
        return hasHost
                && wire.target().startsWith("/")
                && PlainUris.isPlainQuery(wire.query())
                && wire.headBytes() <= chain.maxHeadBytes();
    }

    /** The values of a header, as a {@link Lookup} and a {@link BodyKind} take them. */
    public static List<String> linesOf(HttpFields headers, HttpHeader name) {
        List<String> lines = List.of();
        for (int i = 0; i < headers.size(); i++) {
            HttpField field = headers.getField(i);
            if (field.getHeader() == name) {
                if (!lines.isEmpty()) {
                    return headers.getValuesList(name);
                }
                lines = List.of(field.getValue());
            }
        }
        return lines;
    }
}
