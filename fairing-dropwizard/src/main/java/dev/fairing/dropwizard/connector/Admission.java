package dev.fairing.dropwizard.connector;

import dev.fairing.dropwizard.jersey.Destination;
import dev.fairing.dropwizard.jersey.Lookup;
import dev.fairing.dropwizard.lanes.Lanes;
import dev.fairing.dropwizard.lanes.PlainUris;
import dev.fairing.dropwizard.lanes.Service;
import dev.fairing.dropwizard.lanes.ServletChain;
import dev.fairing.dropwizard.servlet.BodyTypes;
import dev.fairing.dropwizard.servlet.Target;
import dev.fairing.netty.WireExchange;
import io.netty.util.AttributeKey;
import jakarta.ws.rs.core.HttpHeaders;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Chooses, on the event loop, between the direct lane and Jetty's chain for each request of a connector. */
final class Admission {
    private static final List<String> FORWARDED_HEADERS_PREFIXES =
            List.of("forwarded", "x-forwarded-", "x-proxied-", "proxy-auth-cert", "proxy-ssl-id");

    /** The host that Jetty has last found in the certificate of a TLS connection. */
    private static final AttributeKey<String> CERTIFIED_HOST = AttributeKey.valueOf(Admission.class, "host");

    private final NettyConnector connector;
    private final Lanes lanes;
    private final Supplier<ServletChain> chains;
    private final HttpConnectionFactory factory;
    private final HttpConfiguration http;
    private final PlainUris uris = new PlainUris();
    /** Null if the server's handlers are not Dropwizard's. */
    private final @Nullable DirectLane direct;

    Admission(NettyConnector connector, Service service, Supplier<ServletChain> chains, HttpConnectionFactory factory) {
        this.connector = connector;
        this.lanes = service.lanes();
        this.chains = chains;
        this.factory = factory;
        this.http = factory.getHttpConfiguration();
        this.direct = DirectLane.of(connector, service, http);
    }

    void handle(WireExchange wire) {
        if ("websocket".equalsIgnoreCase(wire.header("Upgrade"))
                && wire.surrenderTo(new JettyTakeover(connector, factory, wire))) {
            return;
        }
        if (!tryDirect(wire)) {
            wire.dispatch(() -> new BridgedRequest(connector, http, wire).serve());
        }
    }

    private boolean tryDirect(WireExchange wire) {
        Lanes.Linked linked = lanes.linked();
        ServletChain chain = chains.get();
        if (direct == null
                || linked == null
                || linked.servletReason() != null
                || !chain.passes(wire.method(), wire.path())
                || !isPlain(wire)) {
            return false;
        }
        List<String> contentType = wire.headers(HttpHeaders.CONTENT_TYPE);
        BodyTypes.Kind body = BodyTypes.of(contentType);
        if (body == BodyTypes.Kind.MALFORMED || (body == BodyTypes.Kind.FORM && wire.bodyLength() <= 0)) {
            return false;
        }
        Lookup lookup = linked.host()
                .lookUp(
                        wire.method(),
                        wire.path().substring(chain.basePath().length()),
                        contentType,
                        wire.headers(HttpHeaders.ACCEPT));
        Destination destination = lookup.destination();
        if (destination != null && (destination.jerseyReason() != null || destination.servletReason() != null)) {
            return false;
        }
        Client client = clientOf(wire);
        URI base = client == null ? null : uris.base(client.origin, chain.basePath());
        if (client == null || base == null) {
            return false;
        }
        Target target = new Target(base, PlainUris.request(base, wire.path(), wire.query()), lookup);
        linked.engine()
                .handle(new DirectExchange(direct, wire, target, client.secure, chain.log(), linked.scheduler()));
        return true;
    }

    /** Whether Jetty would neither refuse the request nor change anything in it. */
    private boolean isPlain(WireExchange wire) {
        return wire.target().startsWith("/")
                && PlainUris.isPlainQuery(wire.query())
                && wire.headBytes() <= http.getRequestHeaderSize()
                && !isBlank(wire.header(HttpHeaders.HOST))
                && !DirectGzip.changesRequest(wire);
    }

    private static boolean isBlank(@Nullable String value) {
        return value == null || value.isEmpty();
    }

    private record Client(String origin, boolean secure) {}

    /** Null if Jetty should judge the request. Jetty's own customizers read forwarded headers, and check the host against the certificate. */
    private @Nullable Client clientOf(WireExchange wire) {
        boolean forwarded = http.getCustomizer(ForwardedRequestCustomizer.class) != null && isForwarded(wire);
        if (!forwarded
                && (wire.tlsSession() == null
                        || wire.authority()
                                .equals(wire.channel().attr(CERTIFIED_HOST).get()))) {
            return new Client(
                    origin(wire.scheme(), wire.authority()), wire.scheme().equals("https"));
        }
        try {
            Request request = new BridgedRequest(connector, http, wire).customized();
            wire.remoteAddress(Request.getRemoteAddr(request));
            if (!forwarded) {
                wire.channel().attr(CERTIFIED_HOST).set(wire.authority());
            }
            return new Client(
                    origin(
                            request.getHttpURI().getScheme(),
                            request.getHttpURI().getAuthority()),
                    request.isSecure());
        } catch (RuntimeException malformed) {
            return null;
        }
    }

    private static boolean isForwarded(WireExchange wire) {
        boolean[] found = {false};
        wire.forEachHeader((name, value) -> found[0] |= FORWARDED_HEADERS_PREFIXES.stream()
                .anyMatch(prefix -> name.regionMatches(true, 0, prefix, 0, prefix.length())));
        return found[0];
    }

    private static String origin(String scheme, String authority) {
        String usualPort = scheme.equals("https") ? ":443" : ":80";
        return scheme + "://"
                + (authority.endsWith(usualPort)
                        ? authority.substring(0, authority.length() - usualPort.length())
                        : authority);
    }
}
