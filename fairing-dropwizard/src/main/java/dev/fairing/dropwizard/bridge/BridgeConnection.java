package dev.fairing.dropwizard.bridge;

import dev.fairing.netty.WireExchange;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.util.AttributeKey;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.jetty.http.HostPortHttpField;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.server.AbstractMetaDataConnection;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpChannel;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.util.Attributes;
import org.eclipse.jetty.util.HostPort;
import org.jspecify.annotations.Nullable;

/** A Netty connection as Jetty's handlers see it. No bytes pass through here: each request brings its own stream. */
public final class BridgeConnection extends AbstractMetaDataConnection {
    private static final AttributeKey<BridgeConnection> KEY =
            AttributeKey.valueOf(BridgeConnection.class, "connection");

    private final String id;
    private final HttpVersion version;
    private final Attributes attributes = new Attributes.Lazy();

    /** Jetty keeps a request's servlet objects with its channel, so using one again saves making those. */
    private final AtomicReference<@Nullable HttpChannel> idle = new AtomicReference<>();

    /** The requests of a connection nearly always name the same host. */
    private volatile @Nullable HostPortHttpField lastHost;

    public static BridgeConnection of(Connector connector, HttpConfiguration http, WireExchange wire) {
        Channel channel = wire.channel();
        BridgeConnection connection = channel.attr(KEY).get();
        if (connection == null || !connection.getProtocol().equals(wire.protocol())) {
            connection = new BridgeConnection(connector, http, wire);
            channel.attr(KEY).set(connection);
        }
        return connection;
    }

    private BridgeConnection(Connector connector, HttpConfiguration http, WireExchange wire) {
        super(connector, http, new ChannelEndPoint(connector.getScheduler(), wire));
        this.id = wire.channel().id().asShortText();
        this.version = Objects.requireNonNullElse(HttpVersion.fromString(wire.protocol()), HttpVersion.HTTP_1_1);
        getEndPoint().setConnection(this);
    }

    /**
     * One of this connection's requests, as Jetty's parser would have passed it on.
     *
     * @param fields its headers, from {@link JettyFields#of}
     * @throws HttpException.RuntimeException or {@link IllegalArgumentException} if that parser would have refused it
     */
    public MetaData.Request describe(WireExchange wire, HttpFields fields) {
        if (wire.headBytes() > getHttpConfiguration().getRequestHeaderSize()) {
            throw new HttpException.RuntimeException(431);
        }
        return new MetaData.Request(
                wire.startNanos(),
                wire.method(),
                uriOf(wire, hostOf(fields.get(HttpHeader.HOST))),
                version,
                fields,
                fields.getLongField(HttpHeader.CONTENT_LENGTH));
    }

    private HostPort hostOf(@Nullable String header) {
        if (header == null) {
            return getServerAuthority();
        }
        HostPortHttpField known = lastHost;
        if (known == null || !known.getValue().equals(header)) {
            known = new HostPortHttpField(header);
            lastHost = known;
        }
        return known.getHostPort();
    }

    private static HttpURI uriOf(WireExchange wire, HostPort host) {
        HttpURI.Mutable uri = HttpURI.build(wire.method(), wire.target());
        if (!uri.isAbsolute()) {
            if (host.getHost().isBlank()) {
                throw new HttpException.RuntimeException(400, "Blank Host");
            }
            uri.scheme(wire.scheme());
        }
        if (uri.getAuthority() == null) {
            int usualPort = wire.scheme().equals("https") ? 443 : 80;
            uri.authority(host.getHost(), host.getPort() == usualPort ? -1 : host.getPort());
        }
        if (uri.getPath() == null || uri.getPath().isEmpty()) {
            uri.path("/");
        }
        return uri.asImmutable();
    }

    /** A channel for one request alone, until it is given back. */
    public HttpChannel takeChannel() {
        HttpChannel channel = idle.getAndSet(null);
        return channel != null ? channel : new HttpChannel.DefaultFactory().newHttpChannel(this);
    }

    public void giveBack(HttpChannel channel) {
        idle.set(channel);
    }

    @Override
    public String getId() {
        return id;
    }

    @Override
    public HttpVersion getHttpVersion() {
        return version;
    }

    @Override
    public String getProtocol() {
        return version.asString();
    }

    /** The transport decides, and says so in the reply. */
    @Override
    public boolean isPersistent() {
        return true;
    }

    @Override
    public void onFillable() {}

    @Override
    public @Nullable Object getAttribute(String name) {
        return attributes.getAttribute(name);
    }

    @Override
    public @Nullable Object setAttribute(String name, @Nullable Object value) {
        return attributes.setAttribute(name, value);
    }

    @Override
    public @Nullable Object removeAttribute(String name) {
        return attributes.removeAttribute(name);
    }

    @Override
    public Set<String> getAttributeNameSet() {
        return attributes.getAttributeNameSet();
    }
}
