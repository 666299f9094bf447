package dev.fairing.dropwizard.bridge;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.netty.Peer;
import dev.fairing.netty.request.WireExchange;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.util.AttributeKey;
import java.time.Duration;
import java.util.List;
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
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.AbstractMetaDataConnection;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpChannel;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.util.Attributes;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/** A Netty connection as Jetty's handlers see it. No bytes pass through here: each request brings its own stream. */
public final class BridgeConnection extends AbstractMetaDataConnection {
    private static final AttributeKey<BridgeConnection> KEY =
            AttributeKey.valueOf(BridgeConnection.class, "connection");

    private final String id;
    private final Peer peer;

    private volatile @Nullable ByteCount bytes;

    /** That of the latest request. A client may change between HTTP/1.0 and HTTP/1.1 on one connection. */
    private volatile HttpVersion version = HttpVersion.HTTP_1_1;

    private final Attributes attributes = new Attributes.Lazy();

    /** Jetty keeps a request's servlet objects with its channel, so using one again saves making those. */
    private final AtomicReference<@Nullable HttpChannel> idle = new AtomicReference<>();

    /** The requests of a connection nearly always name the same host. */
    private volatile @Nullable HostPortHttpField lastHost;

    /** The connection that carries a request. */
    public static BridgeConnection of(Connector connector, HttpConfiguration http, WireExchange wire) {
        BridgeConnection connection = of(connector, http, wire.peer());
        if (!connection.getProtocol().equals(wire.protocol())) {
            connection.version =
                    Objects.requireNonNullElse(HttpVersion.fromString(wire.protocol()), HttpVersion.HTTP_1_1);
        }
        return connection;
    }

    /** It is made when it is first asked for. */
    public static BridgeConnection of(Connector connector, HttpConfiguration http, Peer peer) {
        BridgeConnection known = peer.socket().attr(KEY).get();
        if (known != null) {
            return known;
        }
        BridgeConnection made = new BridgeConnection(connector, http, peer);
        return Objects.requireNonNullElse(peer.socket().attr(KEY).setIfAbsent(made), made);
    }

    private BridgeConnection(Connector connector, HttpConfiguration http, Peer peer) {
        super(connector, http, new Timed(connector.getScheduler(), peer));
        this.peer = peer;
        this.id = peer.socket().id().asShortText();
        getEndPoint().setConnection(this);
    }

    /** Tells listeners of a connection that has not read anything yet. */
    public void announceTo(List<Connection.Listener> listeners) {
        bytes = new ByteCount();
        peer.socket().pipeline().addLast(bytes);
        listeners.forEach(this::addEventListener);
        onOpen();
    }

    /** Tells the listeners, if there are any, that the socket is closed or has become a connection of Jetty's own. */
    public static void end(Channel socket) {
        BridgeConnection connection = socket.attr(KEY).get();
        if (connection != null) {
            connection.onClose(null);
        }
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
        HttpURI.Mutable uri = HttpURI.build(wire.method(), targetOf(wire));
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

    /** The transport has a character for each byte, and Jetty reads those bytes as UTF-8. */
    static String targetOf(WireExchange wire) {
        return new String(wire.target().getBytes(ISO_8859_1), UTF_8);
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
    public long getMessagesIn() {
        return peer.requests();
    }

    @Override
    public long getMessagesOut() {
        return peer.replies();
    }

    @Override
    public long getBytesIn() {
        ByteCount count = bytes;
        return count == null ? -1 : count.in();
    }

    @Override
    public long getBytesOut() {
        ByteCount count = bytes;
        return count == null ? -1 : count.out();
    }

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

    /** The transport applies its idle timeout, so Jetty needs no timer for it. */
    private static final class Timed extends ChannelEndPoint {
        Timed(Scheduler scheduler, Peer peer) {
            super(scheduler, peer);
        }

        @Override
        public long getIdleTimeout() {
            return peer.idleTimeout().toMillis();
        }

        @Override
        public void setIdleTimeout(long millis) {
            peer.idleTimeout(Duration.ofMillis(millis));
        }

        @Override
        public boolean isOpen() {
            return channel.isOpen() && super.isOpen();
        }
    }
}
