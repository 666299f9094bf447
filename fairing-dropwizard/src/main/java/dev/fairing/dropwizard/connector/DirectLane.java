package dev.fairing.dropwizard.connector;

import dev.fairing.dropwizard.lanes.HandlerSurvey;
import dev.fairing.dropwizard.lanes.Lanes;
import dev.fairing.dropwizard.lanes.Service;
import io.dropwizard.metrics.jetty12.ee10.InstrumentedEE10Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.jspecify.annotations.Nullable;

/** What the direct requests of one connector share: the stand-ins for Dropwizard's handlers. */
record DirectLane(
        NettyConnector connector,
        HttpConfiguration http,
        Lanes lanes,
        JettyMetrics metrics,
        DirectGzip gzip,
        JettyHeads heads,
        @Nullable ClassLoader classLoader,
        boolean namesThreads) {
    /** Null if the server's handlers are not Dropwizard's. */
    static @Nullable DirectLane of(NettyConnector connector, Service service, HttpConfiguration http) {
        HandlerSurvey handlers = new HandlerSurvey(connector.getServer(), service.context());
        InstrumentedEE10Handler instrumented = handlers.instrumented();
        return instrumented == null
                ? null
                : new DirectLane(
                        connector,
                        http,
                        service.lanes(),
                        new JettyMetrics(service, instrumented),
                        new DirectGzip(handlers.gzip(), connector.getServer().getMimeTypes()),
                        new JettyHeads(http),
                        service.context().getClassLoader(),
                        service.settings().getEnableThreadNameFilter());
    }
}
