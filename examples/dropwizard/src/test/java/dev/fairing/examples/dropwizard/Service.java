package dev.fairing.examples.dropwizard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fairing.dropwizard.FairingBundle;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import io.dropwizard.configuration.ConfigurationSourceProvider;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.testing.DropwizardTestSupport;
import java.io.ByteArrayInputStream;
import java.util.function.Consumer;

/** A service in this JVM that is no more than what a test adds to its environment. */
final class Service implements AutoCloseable {
    enum Way {
        STOCK,
        BUNDLE,
        CONNECTOR
    }

    private static final String YAML = """
            server:
              applicationConnectors: [{type: %s, port: 0, bindHost: 127.0.0.1}]
              adminConnectors: [{type: http, port: 0, bindHost: 127.0.0.1}]
              requestLog: {appenders: []}
            logging: {level: "OFF"}
            """;

    private static final class Bare extends Application<Configuration> {
        private final Way way;
        private final Consumer<Environment> setUp;

        Bare(Way way, Consumer<Environment> setUp) {
            this.way = way;
            this.setUp = setUp;
        }

        @Override
        public void initialize(Bootstrap<Configuration> bootstrap) {
            if (way != Way.STOCK) {
                bootstrap.addBundle(new FairingBundle());
            }
        }

        @Override
        public void run(Configuration configuration, Environment environment) {
            setUp.accept(environment);
        }
    }

    private final DropwizardTestSupport<Configuration> support;

    Service(Way way, Consumer<Environment> setUp) {
        byte[] yaml = YAML.formatted(way == Way.CONNECTOR ? "fairing" : "http").getBytes(UTF_8);
        ConfigurationSourceProvider source = path -> new ByteArrayInputStream(yaml);
        support = new DropwizardTestSupport<>(Bare.class, "test.yml", source) {
            @Override
            public Application<Configuration> newApplication() {
                return new Bare(way, setUp);
            }
        };
        try {
            support.before();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    int port() {
        return support.getLocalPort();
    }

    RawReply get(String target, String... headers) {
        return RawClient.call(port(), "GET " + target, null, headers);
    }

    @Override
    public void close() {
        support.after();
    }
}
