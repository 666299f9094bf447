package dev.fairing.dropwizard.connector;

import dev.fairing.dropwizard.lanes.HandlerSurvey;
import dev.fairing.dropwizard.lanes.Lanes;
import dev.fairing.dropwizard.lanes.Service;
import dev.fairing.netty.WireExchange;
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

    /** Runs a request's task on this thread, which it first makes look as one of Jetty's would. */
    void run(WireExchange wire, Runnable task) {
        Thread thread = Thread.currentThread();
        String name = thread.getName();
        if (classLoader != null) {
            thread.setContextClassLoader(classLoader);
        }
        if (namesThreads) {
            thread.setName(name + " - " + wire.method() + " " + wire.target());
        }
        metrics.dispatchBegun();
        try {
            task.run();
        } finally {
            metrics.dispatchEnded();
            if (namesThreads) {
                thread.setName(name);
            }
        }
    }
}
