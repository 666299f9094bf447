package dev.fairing.dropwizard.connector;

import dev.fairing.dropwizard.bridge.BridgedRequest;
import dev.fairing.dropwizard.bridge.JettyTakeover;
import dev.fairing.dropwizard.direct.DirectLane;
import dev.fairing.dropwizard.lanes.Service;
import dev.fairing.dropwizard.lanes.ServletChain;
import dev.fairing.netty.WireExchange;
import java.util.function.Supplier;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.jspecify.annotations.Nullable;

/** Starts each request of a connector on its way, on the event loop: along the direct lane, or over the bridge to Jetty. */
final class Admission {
    private final NettyConnector connector;
    private final HttpConnectionFactory factory;

    /** Null if the server's handlers are not Dropwizard's. */
    private final @Nullable DirectLane direct;

    Admission(NettyConnector connector, Service service, Supplier<ServletChain> chain, HttpConnectionFactory factory) {
        this.connector = connector;
        this.factory = factory;
        this.direct = DirectLane.of(connector, service, factory.getHttpConfiguration(), chain);
    }

    void handle(WireExchange wire) {
        if ("websocket".equalsIgnoreCase(wire.header("Upgrade"))
                && wire.surrenderTo(new JettyTakeover(connector, factory, wire))) {
            return;
        }
        if (direct == null || !direct.serve(wire)) {
            wire.dispatch(() -> BridgedRequest.serve(connector, factory.getHttpConfiguration(), wire));
        }
    }
}
