package dev.fairing.dropwizard.connector;

import dev.fairing.netty.WireExchange;
import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.server.AbstractMetaDataConnection;
import org.eclipse.jetty.server.HttpChannel;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.util.Attributes;
import org.jspecify.annotations.Nullable;

/** A Netty connection as Jetty's handlers see it. No bytes pass through here: each request brings its own stream. */
final class BridgeConnection extends AbstractMetaDataConnection {
    private static final AttributeKey<BridgeConnection> KEY =
            AttributeKey.valueOf(BridgeConnection.class, "connection");

    private final String id;
    private final HttpVersion version;
    private final Attributes attributes = new Attributes.Lazy();
    /** Jetty keeps a request's servlet objects with its channel, so using one again saves making those. */
    private final AtomicReference<@Nullable HttpChannel> idle = new AtomicReference<>();

    static BridgeConnection of(
            NettyConnector connector, HttpConfiguration http, WireExchange wire, HttpVersion version) {
        Channel channel = wire.channel();
        BridgeConnection connection = channel.attr(KEY).get();
        if (connection == null || connection.version != version) {
            connection = new BridgeConnection(connector, http, wire, version);
            channel.attr(KEY).set(connection);
        }
        return connection;
    }

    private BridgeConnection(NettyConnector connector, HttpConfiguration http, WireExchange wire, HttpVersion version) {
        super(connector, http, new ChannelEndPoint(connector.getScheduler(), wire));
        this.id = wire.channel().id().asShortText();
        this.version = version;
        getEndPoint().setConnection(this);
    }

    HttpChannel takeChannel() {
        HttpChannel channel = idle.getAndSet(null);
        return channel != null ? channel : new HttpChannel.DefaultFactory().newHttpChannel(this);
    }

    void recycle(HttpChannel channel) {
        channel.recycle();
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
