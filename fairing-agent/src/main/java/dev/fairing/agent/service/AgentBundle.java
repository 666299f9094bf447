package dev.fairing.agent.service;

import dev.fairing.dropwizard.FairingBundle;
import dev.fairing.dropwizard.FairingConnectorFactory;
import dev.fairing.dropwizard.FairingHttpsConnectorFactory;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.ConfiguredBundle;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;

/** The last of a service's bundles. It runs Fairing's bundle unless the service has, and changes the connectors. */
final class AgentBundle implements ConfiguredBundle<Configuration> {
    private final FairingBundle fairing = new FairingBundle();
    private final boolean changesConnectors;

    /** The stock copy of a trial gets nothing of Fairing's but its ports. */
    private final boolean stock = TrialCopy.isOne() && !TrialCopy.isOnConnector();

    AgentBundle(boolean changesConnectors) {
        this.changesConnectors = changesConnectors;
    }

    @Override
    public void initialize(Bootstrap<?> bootstrap) {
        // Dropwizard finds connector types on the class path, where the payload is not.
        bootstrap.getObjectMapper().registerSubtypes(FairingConnectorFactory.class, FairingHttpsConnectorFactory.class);
        if (TrialCopy.isOne()) {
            TrialCopy.announce();
        }
        if (!stock) {
            fairing.initialize(bootstrap);
        }
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        if (TrialCopy.isOne()) {
            TrialCopy.prepare(configuration, environment);
        } else if (changesConnectors) {
            Connectors.changeEach(configuration.getServerFactory(), Connectors::onFairing);
        }
        boolean hasRun = environment.getAdminContext().getServletHandler().getServlet("fairing-vitals") != null;
        if (!stock && !hasRun) {
            fairing.run(configuration, environment);
        }
    }
}
