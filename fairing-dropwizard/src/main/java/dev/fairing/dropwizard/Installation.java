package dev.fairing.dropwizard;

import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.dropwizard.bridge.AdmittedRequests;
import dev.fairing.dropwizard.connector.NettyConnector;
import dev.fairing.dropwizard.direct.LoggedServletRequests;
import dev.fairing.dropwizard.direct.TracedEntry;
import dev.fairing.dropwizard.gzip.QuickGzip;
import dev.fairing.dropwizard.jersey.Pins;
import dev.fairing.dropwizard.jersey.WriteWatch;
import dev.fairing.dropwizard.lanes.Agents;
import dev.fairing.dropwizard.lanes.HandlerSurvey;
import dev.fairing.dropwizard.lanes.LaneTable;
import dev.fairing.dropwizard.lanes.LaneTask;
import dev.fairing.dropwizard.lanes.Lanes;
import dev.fairing.dropwizard.lanes.LanesServlet;
import dev.fairing.dropwizard.lanes.Service;
import dev.fairing.dropwizard.logging.LogBatching;
import dev.fairing.dropwizard.metrics.RequestTimers;
import dev.fairing.dropwizard.requestlog.FastRequestLog;
import dev.fairing.dropwizard.servlet.EngineServlet;
import dev.fairing.netty.vitals.Vitals;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jersey.setup.JerseyServletContainer;
import io.dropwizard.metrics.jetty12.ee10.InstrumentedEE10Handler;
import io.dropwizard.request.logging.RequestLogFactory;
import jakarta.servlet.Servlet;
import java.util.function.Supplier;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the bundle does to a service. It is apart from the bundle, which must also load in a Dropwizard that is too old. */
final class Installation {
    private static final Logger LOG = LoggerFactory.getLogger(FairingBundle.class);

    private Installation() {}

    static void serve(Configuration configuration, Environment environment, CachedRoutes cache) {
        ThreadNames.dropUnlessLogged(configuration);

        WriteWatch writes = new WriteWatch(cache);
        environment.jersey().register(writes);
        Lanes lanes = new Lanes(new Pins(OnJersey.class, System.getProperty(Pins.PROPERTY, "")), new Agents(), cache);
        EngineServlet servlet = new EngineServlet(environment.jersey().getResourceConfig(), lanes, writes);
        Servlet stock = environment.getJerseyServletContainer();
        if (stock != null && stock.getClass() == JerseyServletContainer.class) {
            environment.jersey().replace(resources -> servlet);
        }
        Service service = new Service(configuration, environment, lanes, servlet);
        environment.lifecycle().manage(service);
        lanes.addMetricsTo(environment.metrics());
        environment.metrics().registerGauge("fairing.queued", service::queued);
        environment.lifecycle().addEventListener(new LogBatching());
        environment.admin().addServlet("fairing", new LanesServlet(service)).addMapping("/fairing");
        environment.admin().addTask(new LaneTask(lanes));
        CacheAdmin cacheAdmin = new CacheAdmin(cache);
        environment.admin().addTask(cacheAdmin);
        watch(environment, service.vitals(), () -> service.settings().getRequestLogFactory());
        environment.lifecycle().addEventListener(new LifeCycle.Listener() {
            @Override
            public void lifeCycleStarting(LifeCycle event) {
                // A command may start the application's managed objects in a container that is no server.
                if (event instanceof Server server) {
                    prepare(server, service);
                }
            }

            @Override
            public void lifeCycleStarted(LifeCycle event) {
                if (event instanceof Server server) {
                    LaneTable.of(service).log(LOG);
                    lanes.turnCacheOffUnlessLinked();
                    cacheAdmin.addMetricsTo(environment.metrics());
                    server.getBeans(NettyConnector.class).forEach(NettyConnector::warnOfUnhonoured);
                }
            }
        });
    }

    /** Leaves every request to stock Dropwizard, so that it can be sampled as a baseline. */
    static void onlyWatch(Environment environment) {
        watch(environment, new Vitals(), () -> null);
    }

    /** @param formatted the settings of the request log, if Fairing may format its lines */
    private static void watch(
            Environment environment, Vitals vitals, Supplier<@Nullable RequestLogFactory<?>> formatted) {
        environment
                .admin()
                .addServlet("fairing-vitals", new VitalsServlet(vitals))
                .addMapping(Vitals.PATH);
        environment.lifecycle().addEventListener(new LifeCycle.Listener() {
            @Override
            public void lifeCycleStarting(LifeCycle event) {
                if (!(event instanceof Server server)) {
                    return;
                }
                FastRequestLog log = FastRequestLog.install(server, formatted.get(), vitals);
                if (server.getThreadPool() instanceof QueuedThreadPool pool) {
                    vitals.addWorkers(pool::getUtilizedThreads, pool::getQueueSize, pool.getMaxThreads());
                }
                if (!environment.healthChecks().getNames().contains(FairingHealth.NAME)) {
                    environment.healthChecks().register(FairingHealth.NAME, new FairingHealth(server, log));
                }
            }
        });
    }

    private static void prepare(Server server, Service service) {
        if (service.hasDirectLane()) {
            AdmittedRequests.install(server);
            LoggedServletRequests.install(server);
            if (service.agents().isTracing()) {
                TracedEntry.install(server);
            }
        }
        HandlerSurvey handlers = new HandlerSurvey(server, service.context());
        service.lanes().compressWith(handlers.gzip());
        if (handlers.gzip() != null && service.hasDropwizardsSettings()) {
            QuickGzip.install(handlers.gzip(), service.settings().getGzipFilterFactory());
        }
        InstrumentedEE10Handler measuring = handlers.instrumented();
        if (measuring != null) {
            RequestTimers.quicken(service.metrics(), measuring, service.metricPrefix(measuring));
        }
    }
}
