package dev.fairing.dropwizard.lanes;

import dev.fairing.dropwizard.jersey.Destination;
import dev.fairing.dropwizard.jersey.Lookup;
import dev.fairing.dropwizard.jersey.Obstacle;
import dev.fairing.netty.WireExchange;
import jakarta.servlet.DispatcherType;
import jakarta.ws.rs.core.HttpHeaders;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.eclipse.jetty.http.CompressedContentFormat;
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

    private final Service service;
    private final PlainUris uris = new PlainUris();

    public LaneRules(Service service) {
        this.service = service;
    }

    /** Everything that keeps a route off the direct lane, with the slowest lane first. */
    List<Limit> limitsOf(Destination route) {
        List<Limit> limits = new ArrayList<>();
        service.lanes().obstacles().forEach(obstacle -> limits.add(new Limit(Lane.JERSEY, obstacle)));
        route.obstacles().forEach(obstacle -> limits.add(new Limit(Lane.JERSEY, obstacle)));
        service.chain()
                .map(ServletChain::obstacles)
                .orElse(List.of(JETTY_CONNECTOR))
                .forEach(obstacle -> limits.add(new Limit(Lane.FILTERED, obstacle)));
        return limits;
    }

    /**
     * Decides on the event loop whether a request takes the direct lane.
     *
     * @param origin gives the scheme, host and port that the request is for, or null if Jetty would refuse those
     * @return null if it crosses the bridge to Jetty's handlers instead
     */
    public @Nullable DirectRoute atConnector(
            Lanes.Linked linked, ServletChain chain, WireExchange wire, Supplier<@Nullable String> origin) {
        String path = wire.path();
        String canonical = PlainUris.canonical(path);
        if (!chain.obstacles().isEmpty()
                || canonical == null
                || !chain.leadsToJersey(wire.method(), path, canonical)
                || !isOrdinary(wire, chain)) {
            return null;
        }
        List<String> contentType = wire.headers(HttpHeaders.CONTENT_TYPE);
        Lookup lookup = linked.host()
                .lookUp(
                        wire.method(),
                        path.substring(chain.basePath().length()),
                        contentType,
                        wire.headers(HttpHeaders.ACCEPT));
        if (isLeftToJersey(lookup, BodyKind.of(contentType), () -> wire.bodyLength() > 0)) {
            return null;
        }
        String named = origin.get();
        URI base = named == null ? null : uris.base(named, chain.basePath());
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
    private static boolean isOrdinary(WireExchange wire, ServletChain chain) {
        String host = wire.header(HttpHeaders.HOST);
        return wire.target().startsWith("/")
                && PlainUris.isPlainQuery(wire.query())
                && wire.headBytes() <= chain.maxHeadBytes()
                && host != null
                && !host.isEmpty()
                // Jetty's gzip handler inflates a compressed body, and takes its own suffix off entity tags.
                && wire.header(HttpHeaders.CONTENT_ENCODING) == null
                && !hasGzipSuffix(wire.headers(HttpHeaders.IF_NONE_MATCH))
                && !hasGzipSuffix(wire.headers(HttpHeaders.IF_MATCH));
    }

    private static boolean hasGzipSuffix(List<String> tags) {
        return !tags.isEmpty()
                && tags.stream().anyMatch(tag -> tag.contains(CompressedContentFormat.GZIP.getEtagSuffix()));
    }
}
