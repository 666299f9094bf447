package dev.fairing.dropwizard.direct;

import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.dropwizard.lanes.DirectRoute;
import dev.fairing.dropwizard.lanes.HandlerSurvey;
import dev.fairing.dropwizard.lanes.LaneRules;
import dev.fairing.dropwizard.lanes.Lanes;
import dev.fairing.dropwizard.lanes.Service;
import dev.fairing.dropwizard.lanes.ServletChain;
import dev.fairing.netty.request.WireExchange;
import io.dropwizard.metrics.jetty12.ee10.InstrumentedEE10Handler;
import java.util.function.Supplier;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.jspecify.annotations.Nullable;

/** The direct lane of one connector: what its requests share, and the stand-ins for Dropwizard's handlers. */
public final class DirectLane {
    final Connector connector;
    final HttpConfiguration http;
    final ServletContextHandler context;
    final Lanes lanes;
    final JettyMetrics metrics;
    final DirectGzip gzip;
    final JettyHeads heads;

    /** Whether requests pass the method of Jetty's server at which a tracing agent begins their spans. */
    final boolean traced;

    private final LaneRules rules;
    private final Supplier<ServletChain> chain;

    /** Null if the server's handlers are not Dropwizard's. */
    public static @Nullable DirectLane of(
            Connector connector, Service service, HttpConfiguration http, Supplier<ServletChain> chain) {
        HandlerSurvey handlers = new HandlerSurvey(connector.getServer(), service.context());
        InstrumentedEE10Handler instrumented = handlers.instrumented();
        return instrumented == null
                ? null
                : new DirectLane(
                        connector,
                        service,
                        http,
                        chain,
                        new JettyMetrics(service, instrumented),
                        new DirectGzip(handlers.gzip(), connector.getServer().getMimeTypes()));
    }

    private DirectLane(
            Connector connector,
            Service service,
            HttpConfiguration http,
            Supplier<ServletChain> chain,
            JettyMetrics metrics,
            DirectGzip gzip) {
        this.connector = connector;
        this.http = http;
        this.context = service.context();
        this.lanes = service.lanes();
        this.metrics = metrics;
        this.gzip = gzip;
        this.heads = new JettyHeads(http, gzip.vary());
        this.traced = service.agents().isTracing();
        this.rules = new LaneRules(service);
        this.chain = chain;
    }

    /** Called on the event loop. Returns false, with nothing done, if the request must take another lane. */
    public boolean serve(WireExchange wire) {
        Lanes.Linked linked = lanes.linked();
        if (linked == null) {
            return false;
        }
        DirectRequest request = new DirectRequest(this, wire);
        DirectRoute route = rules.atConnector(linked, chain.get(), request);
        if (route != null) {
            new DirectCall(this, request, route).start(linked);
        }
        return route != null;
    }

    /** Counts a request that has been turned away before any lane has begun it, as a direct one would be counted. */
    public void countShed(FinishedExchange finished) {
        lanes.countRefused();
        metrics.requestEnded(finished.method(), finished.status(), finished.durationNanos(), finished.durationNanos());
    }

    /** Gives a request that the transport has ended to the logs that Fairing does not format. */
    public void writeSlowLines(WireExchange wire, FinishedExchange finished) {
        if (DirectLog.hasSlowLines(this)) {
            DirectRequest request = new DirectRequest(this, wire);
            DirectLog.writeSlowLines(this, request, DirectLog.replyOf(this, request, finished));
        }
    }
}
