package dev.fairing.bench.bundle;

import dev.fairing.bench.dropwizard.DropwizardServer;
import dev.fairing.dropwizard.FairingBundle;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Bootstrap;

/** The Dropwizard service with the one line added. The harness chooses the connector with a {@code -Ddw.} override. */
public final class BundleServer extends DropwizardServer {
    public static void main(String[] args) throws Exception {
        new BundleServer().serve();
    }

    @Override
    public void initialize(Bootstrap<Configuration> bootstrap) {
        super.initialize(bootstrap);
        bootstrap.addBundle(new FairingBundle());
    }
}
