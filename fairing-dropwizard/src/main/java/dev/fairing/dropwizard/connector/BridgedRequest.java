package dev.fairing.dropwizard.connector;

import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.dropwizard.servlet.EngineServlet;
import dev.fairing.netty.WireExchange;
import java.util.Objects;
import org.eclipse.jetty.http.HostPortHttpField;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpScheme;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.server.HttpChannel;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.HostPort;

/** Gives a request that Netty has parsed to Jetty's handlers, in process and on the calling thread. */
final class BridgedRequest {
    private static final ExchangeListener LOGGED_BY_JETTY = finished -> {};

    private final HttpConfiguration http;
    private final WireExchange wire;
    private final HttpVersion version;
    private final BridgeConnection connection;
    private final HttpChannel channel;

    BridgedRequest(NettyConnector connector, HttpConfiguration http, WireExchange wire) {
        this.http = http;
        this.wire = wire;
        this.version = Objects.requireNonNullElse(HttpVersion.fromString(wire.protocol()), HttpVersion.HTTP_1_1);
        this.connection = BridgeConnection.of(connector, http, wire, version);
        this.channel = connection.takeChannel();
        channel.setHttpStream(new BridgeStream(wire, http, connection, channel));
    }

    void serve() {
        wire.reportTo(LOGGED_BY_JETTY);
        MetaData.Request request;
        try {
            request = metaData();
        } catch (HttpException.RuntimeException | IllegalArgumentException malformed) {
            refuse(malformed instanceof HttpException ? malformed : new HttpException.RuntimeException(400, malformed));
            return;
        }
        channel.onRequest(request).run();
    }

    /** For a request that the direct lane has admitted, and that therefore is well formed. */
    void handOver(EngineServlet.Handover handover) {
        wire.reportTo(LOGGED_BY_JETTY);
        Runnable handling = channel.onRequest(metaData());
        channel.getRequest().setAttribute(EngineServlet.HANDOVER, handover);
        handling.run();
    }

    /** The request as the connector's customizers leave it. It is not handled. */
    Request customized() {
        channel.onRequest(metaData());
        Request request = channel.getRequest();
        for (HttpConfiguration.Customizer customizer : http.getCustomizers()) {
            request = Objects.requireNonNullElse(customizer.customize(request, HttpFields.build()), request);
        }
        return request;
    }

    private void refuse(RuntimeException failure) {
        MetaData.Request shown;
        try {
            shown = new MetaData.Request(
                    wire.startNanos(),
                    wire.method(),
                    HttpURI.build(wire.method(), wire.target()),
                    version,
                    HttpFields.EMPTY);
        } catch (IllegalArgumentException unreadable) {
            shown = new MetaData.Request(
                    wire.startNanos(), "BAD", HttpURI.from("/badMessage"), HttpVersion.HTTP_1_0, HttpFields.EMPTY);
        }
        channel.onRequest(shown);
        channel.onFailure(failure).run();
    }

    private MetaData.Request metaData() {
        if (wire.headBytes() > http.getRequestHeaderSize()) {
            throw new HttpException.RuntimeException(431);
        }
        HttpURI.Mutable uri = HttpURI.build(wire.method(), wire.target());
        HttpFields.Mutable fields = HttpFields.build();
        wire.forEachHeader((name, value) -> JettyFields.spell(name, value, fields::add));
        String named = fields.get(HttpHeader.HOST);
        HostPort host = named == null ? connection.getServerAuthority() : new HostPortHttpField(named).getHostPort();
        if (!uri.isAbsolute()) {
            if (host.getHost().isBlank()) {
                throw new HttpException.RuntimeException(400, "Blank Host");
            }
            uri.scheme(wire.scheme());
        }
        if (uri.getAuthority() == null) {
            uri.authority(
                    host.getHost(),
                    host.getPort() == HttpScheme.CACHE.get(wire.scheme()).getDefaultPort() ? -1 : host.getPort());
        }
        if (uri.getPath() == null || uri.getPath().isEmpty()) {
            uri.path("/");
        }
        return new MetaData.Request(
                wire.startNanos(),
                wire.method(),
                uri.asImmutable(),
                version,
                fields.asImmutable(),
                fields.getLongField(HttpHeader.CONTENT_LENGTH));
    }
}
