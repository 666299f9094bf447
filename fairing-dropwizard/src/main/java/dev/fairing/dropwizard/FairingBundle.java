package dev.fairing.dropwizard;

import dev.fairing.dropwizard.jersey.Pins;
import dev.fairing.dropwizard.lanes.HandlerSurvey;
import dev.fairing.dropwizard.lanes.LaneTable;
import dev.fairing.dropwizard.lanes.Lanes;
import dev.fairing.dropwizard.lanes.LanesServlet;
import dev.fairing.dropwizard.lanes.Service;
import dev.fairing.dropwizard.metrics.RequestTimers;
import dev.fairing.dropwizard.requestlog.FastRequestLog;
import dev.fairing.dropwizard.servlet.EngineServlet;
import dev.fairing.netty.vitals.Vitals;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.ConfiguredBundle;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jersey.setup.JerseyServletContainer;
import io.dropwizard.metrics.jetty12.ee10.InstrumentedEE10Handler;
import jakarta.servlet.Servlet;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves a Dropwizard service's Jakarta REST resources on Fairing's engine, with the replies, metrics and request log
 * that Jersey would give.
 *
 * <pre>{@code
 * bootstrap.addBundle(new FairingBundle());
 * }</pre>
 *
 * <p>With {@code -Dfairing.enabled=false} it does nothing.
 */
public final class FairingBundle implements ConfiguredBundle<Configuration> {
    private static final Logger LOG = LoggerFactory.getLogger(FairingBundle.class);
    private static final String ENABLED = "fairing.enabled";

    /** Makes a bundle, which has no settings of its own. */
    public FairingBundle() {}

    static boolean isEnabled() {
        String value = System.getProperty(ENABLED, "true").strip();
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("-D" + ENABLED + " is '" + value + "'. Use true or false.");
        }
        return Boolean.parseBoolean(value);
    }

    @Override
    public void initialize(Bootstrap<?> bootstrap) {
        if (isEnabled()) {
            bootstrap.setValidatorFactory(RememberedNames.in(bootstrap.getValidatorFactory()));
        }
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        if (!isEnabled()) {
            LOG.info("Fairing is off, as -D{} is false", ENABLED);
            return;
        }
        ThreadNames.dropUnlessLogged(configuration);
        Lanes lanes = new Lanes(new Pins(OnJersey.class, System.getProperty(Pins.PROPERTY, "")));
        EngineServlet servlet = new EngineServlet(environment.jersey().getResourceConfig(), lanes);
        Servlet stock = environment.getJerseyServletContainer();
        if (stock != null && stock.getClass() == JerseyServletContainer.class) {
            environment.jersey().replace(resources -> servlet);
        }
        Service service = new Service(configuration, environment, lanes, servlet);
        environment.lifecycle().manage(service);
        environment.admin().addServlet("fairing", new LanesServlet(service)).addMapping("/fairing");
        environment
                .admin()
                .addServlet("fairing-vitals", new VitalsServlet(service.vitals()))
                .addMapping(Vitals.PATH);
        environment.lifecycle().addEventListener(new LifeCycle.Listener() {
            @Override
            public void lifeCycleStarting(LifeCycle server) {
                prepare((Server) server, service);
            }

            @Override
            public void lifeCycleStarted(LifeCycle server) {
                LaneTable.of(service).log(LOG);
            }
        });
    }

    private static void prepare(Server server, Service service) {
        FastRequestLog.install(server, service.settings().getRequestLogFactory(), service.vitals());
        if (server.getThreadPool() instanceof QueuedThreadPool pool) {
            service.vitals().addWorkers(pool::getUtilizedThreads, pool::getQueueSize, pool.getMaxThreads());
        }
        InstrumentedEE10Handler measuring = new HandlerSurvey(server, service.context()).instrumented();
        if (measuring != null) {
            RequestTimers.quicken(service.metrics(), measuring, service.metricPrefix(measuring));
        }
    }
}
