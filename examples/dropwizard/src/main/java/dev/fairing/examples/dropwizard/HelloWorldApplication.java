package dev.fairing.examples.dropwizard;

import dev.fairing.dropwizard.FairingBundle;
import dev.fairing.examples.greeting.HelloWorldResource;
import io.dropwizard.core.Application;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;

/** An ordinary Dropwizard service, with one line for Fairing here and one in hello-world.yml. */
public final class HelloWorldApplication extends Application<HelloWorldConfiguration> {
    public static void main(String[] args) throws Exception {
        new HelloWorldApplication().run(args);
    }

    @Override
    public void initialize(Bootstrap<HelloWorldConfiguration> bootstrap) {
        bootstrap.addBundle(new FairingBundle());
    }

    @Override
    public void run(HelloWorldConfiguration configuration, Environment environment) {
        environment.jersey().register(new HelloWorldResource(configuration.template, configuration.defaultName));
        if (configuration.requestIds) {
            environment
                    .servlets()
                    .addFilter("request-id", new RequestIdFilter())
                    .addMappingForUrlPatterns(null, true, "/*");
        }
    }
}
