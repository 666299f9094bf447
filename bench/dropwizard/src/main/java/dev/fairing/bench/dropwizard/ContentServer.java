package dev.fairing.bench.dropwizard;

import dev.fairing.bench.resources.DocumentResource;
import dev.fairing.bench.resources.Setup;
import io.dropwizard.assets.AssetsBundle;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;

/** Dropwizard with stored documents and Swagger UI, which its default gzip compresses for each reply. */
public final class ContentServer extends DropwizardServer {
    public static void main(String[] args) throws Exception {
        new ContentServer().serve("dropwizard.yml");
    }

    @Override
    public void initialize(Bootstrap<Configuration> bootstrap) {
        super.initialize(bootstrap);
        bootstrap.addBundle(new AssetsBundle(Setup.WEBJAR, "/assets"));
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        environment.jersey().register(Setup.greeting());
        environment.jersey().register(new DocumentResource());
    }
}
