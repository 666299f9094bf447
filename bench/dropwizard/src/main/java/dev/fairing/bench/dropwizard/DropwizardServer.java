package dev.fairing.bench.dropwizard;

import dev.fairing.bench.jetty.JettyVitals;
import dev.fairing.bench.resources.Setup;
import io.dropwizard.configuration.ResourceConfigurationSourceProvider;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import java.security.Security;
import org.conscrypt.Conscrypt;

/** Dropwizard as it comes. Its request log goes to standard output, which the harness sends to a file. */
public class DropwizardServer extends Application<Configuration> {
    public static void main(String[] args) throws Exception {
        new DropwizardServer().serve();
    }

    protected final void serve() throws Exception {
        if (Boolean.getBoolean("bench.conscrypt")) {
            Security.addProvider(Conscrypt.newProvider());
        }
        serve(System.getProperty("bench.yaml", "dropwizard.yml"));
    }

    protected final void serve(String configuration) throws Exception {
        System.setProperty("dw.server.applicationConnectors[0].port", Integer.toString(Setup.port()));
        if (System.getProperty("fairing.cache") != null) {
            // The harness reads the cache's counts there.
            System.setProperty("dw.server.adminConnectors[0].port", Integer.toString(Setup.adminPort()));
        }
        run("server", configuration);
    }

    @Override
    public void initialize(Bootstrap<Configuration> bootstrap) {
        bootstrap.setConfigurationSourceProvider(new ResourceConfigurationSourceProvider());
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        if (Boolean.getBoolean("bench.production")) {
            ProductionRoute.install(environment, Boolean.getBoolean("bench.filters"));
            String database = System.getProperty(Setup.DATABASE_PROPERTY);
            if (database != null) {
                ProductRoutes.install(environment, database);
            }
        } else {
            Setup.resources(Setup.greeting()).forEach(environment.jersey()::register);
            RealisticRoute.install(environment);
        }
        environment.lifecycle().addServerLifecycleListener(JettyVitals::offerFor);
    }
}
