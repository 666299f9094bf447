package dev.fairing.dropwizard.connector;

import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.dropwizard.bridge.BridgedRequest;
import dev.fairing.dropwizard.direct.DirectLane;
import dev.fairing.dropwizard.lanes.Service;
import dev.fairing.dropwizard.lanes.ServletChain;
import dev.fairing.dropwizard.requestlog.FastRequestLog;
import dev.fairing.netty.request.WireExchange;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Starts each request of a connector on its way, on the event loop: along the direct lane, or over the bridge to Jetty.
 * It also records the requests that the transport has ended before Jetty could.
 */
final class Admission {
    private final Connector connector;
    private final HttpConfiguration http;

    /** Null if the server's handlers are not Dropwizard's. */
    private final @Nullable DirectLane direct;

    Admission(Connector connector, Service service, Supplier<ServletChain> chain, HttpConfiguration http) {
        this.connector = connector;
        this.http = http;
        this.direct = DirectLane.of(connector, service, http, chain);
    }

    void handle(WireExchange wire) {
        if (direct != null && direct.serve(wire)) {
            return;
        }
        AtomicBoolean logged = new AtomicBoolean();
        wire.reportTo(finished -> {
            if (wire.wasCutOff() && !logged.getAndSet(true)) {
                record(finished);
            }
        });
        wire.dispatch(() -> BridgedRequest.serve(connector, http, wire, logged));
    }

    /** For a request that the transport has answered itself. Jetty does not count one that is not valid HTTP either. */
    void record(FinishedExchange finished) {
        WireExchange wire = (WireExchange) finished;
        if (connector.getServer().getRequestLog() instanceof FastRequestLog log) {
            log.onFinished(finished);
        }
        if (direct != null && (finished.status() == 503 || finished.status() == 429 || wire.wasCutOff())) {
            // Once a request has begun, Jetty's handler counts it.
            if (!wire.hasBegun()) {
                direct.countShed(finished);
            }
            direct.writeSlowLines(wire, finished);
        }
    }
}
