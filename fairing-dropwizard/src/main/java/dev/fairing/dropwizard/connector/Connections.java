package dev.fairing.dropwizard.connector;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Timer;
import dev.fairing.dropwizard.bridge.BridgeConnection;
import dev.fairing.dropwizard.bridge.JettyTakeover;
import dev.fairing.netty.Peer;
import dev.fairing.netty.server.ConnectionListener;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandler;
import dev.fairing.shaded.io.netty.util.AttributeKey;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EventListener;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.SelectorManager;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.component.Container;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open connections of one connector. It tells the listeners that the application has attached of each. */
final class Connections implements ConnectionListener {
    private static final Logger LOG = LoggerFactory.getLogger(Connections.class);
    private static final AttributeKey<AcceptedSocket> SHOWN = AttributeKey.valueOf(Connections.class, "shown");

    private final NettyConnector connector;
    private final HttpConnectionFactory http;
    private final @Nullable SslConnectionFactory tls;
    private final Timer durations;
    private final Map<Channel, Peer> open = new ConcurrentHashMap<>();

    Connections(
            NettyConnector connector, HttpConnectionFactory http, @Nullable SslConnectionFactory tls, Timer durations) {
        this.connector = connector;
        this.http = http;
        this.tls = tls;
        this.durations = durations;
    }

    /** Those that Netty serves. */
    Stream<EndPoint> endPoints() {
        return open.values().stream().map(peer -> connectionOf(peer).getEndPoint());
    }

    private BridgeConnection connectionOf(Peer peer) {
        return BridgeConnection.of(connector, http.getHttpConfiguration(), peer);
    }

    @Override
    public boolean accepted(Channel socket) {
        if (listeners(SelectorManager.AcceptListener.class, connector).isEmpty()) {
            return true;
        }
        AcceptedSocket shown = new AcceptedSocket(socket);
        tellAcceptListeners(listener -> listener.onAccepting(shown));
        if (!shown.isOpen()) {
            tellAcceptListeners(listener -> listener.onAcceptFailed(shown, new ClosedChannelException()));
            return false;
        }
        tellAcceptListeners(listener -> listener.onAccepted(shown));
        if (!shown.isOpen()) {
            tellAcceptListeners(listener -> listener.onClosed(shown));
            return false;
        }
        socket.attr(SHOWN).set(shown);
        return true;
    }

    @Override
    public void opened(Peer peer) {
        peer.idleTimeout(Duration.ofMillis(connector.getIdleTimeout()));
        open.put(peer.socket(), peer);
        if (tls != null) {
            peer.socket()
                    .pipeline()
                    .addLast(new Handshake(
                            requireNonNull(peer.tls()).engine(),
                            connectionOf(peer).getEndPoint(),
                            listeners(SslHandshakeListener.class, connector, tls),
                            tls.getSslContextFactory().isRenegotiationAllowed()));
        }
        List<Connection.Listener> listeners = listeners(Connection.Listener.class, connector, http);
        if (!listeners.isEmpty()) {
            connectionOf(peer).announceTo(listeners);
        }
    }

    /** As when Jetty upgrades a connection, listeners hear that one has closed and that another has opened. */
    ChannelHandler handOver(Peer peer) {
        leave(peer.socket());
        return new JettyTakeover(connector, http, peer);
    }

    @Override
    public void closed(Channel socket, long openNanos) {
        durations.update(openNanos, TimeUnit.NANOSECONDS);
        leave(socket);
        AcceptedSocket shown = socket.attr(SHOWN).get();
        if (shown != null) {
            tellAcceptListeners(listener -> listener.onClosed(shown));
        }
    }

    /** A connection that was handed over has left already when it closes. */
    private void leave(Channel socket) {
        if (open.remove(socket) != null) {
            BridgeConnection.end(socket);
        }
    }

    private void tellAcceptListeners(Consumer<SelectorManager.AcceptListener> event) {
        for (SelectorManager.AcceptListener listener : listeners(SelectorManager.AcceptListener.class, connector)) {
            try {
                event.accept(listener);
            } catch (RuntimeException | Error failure) {
                LOG.warn("The accept listener {} failed", listener, failure);
            }
        }
    }

    private static <T> List<T> listeners(Class<T> type, Container... owners) {
        List<T> found = new ArrayList<>(0);
        for (Container owner : owners) {
            for (EventListener listener : owner.getEventListeners()) {
                if (type.isInstance(listener)) {
                    found.add(type.cast(listener));
                }
            }
        }
        return found;
    }
}
