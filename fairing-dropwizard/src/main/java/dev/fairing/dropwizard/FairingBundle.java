package dev.fairing.dropwizard;

import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.dropwizard.versions.Versions;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.ConfiguredBundle;
import io.dropwizard.core.setup.Bootstrap;
import io.dropwizard.core.setup.Environment;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/**
 * Serves a Dropwizard service's Jakarta REST resources on Fairing's engine, with the replies, metrics and request log
 * that Jersey would give.
 *
 * <pre>{@code
 * bootstrap.addBundle(new FairingBundle());
 * }</pre>
 *
 * <p>With {@code -Dfairing.enabled=false} it serves nothing, and adds only its health check and the page {@code
 * /fairing-vitals}.
 */
public final class FairingBundle implements ConfiguredBundle<Configuration> {

    private static final String ENABLED = "fairing.enabled";

    /**
     * Makes a bundle, which has no settings of its own.
     *
     * @throws IllegalStateException in a version of Dropwizard before 5
     */
    public FairingBundle() {
        // Dropwizard 5 is the first to have Jetty 12, and so this handler.
        if (Configuration.class.getResource("/io/dropwizard/request/logging/LogbackAccessRequestLogAwareHandler.class")
                == null) {
            throw new IllegalStateException(
                    "Fairing needs Dropwizard 5.0.2 or later, and this service has an older one. Upgrade Dropwizard, or remove Fairing.");
        }
    }

    /** It is worked out once, when it is first needed. */
    private static final class Libraries {
        static final Optional<String> OBJECTION = Versions.objection(
                List.of("dev.fairing.dropwizard.Installation", "dev.fairing.dropwizard.FairingHttpsConnectorFactory"));
    }

    static boolean isEnabled() {
        return isSwitchedOn() && Libraries.OBJECTION.isEmpty();
    }

    private static boolean isSwitchedOn() {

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

        if (isEnabled()) {
            Installation.serve(configuration, environment, CachedRoutes.ofThisJvm());
        } else if (isSwitchedOn()) {
            LoggerFactory.getLogger(FairingBundle.class)
                    .warn("Stock Dropwizard serves every request, as {}", Libraries.OBJECTION.orElseThrow());
        } else {
            LoggerFactory.getLogger(FairingBundle.class).info("Fairing is off, as -D{} is false", ENABLED);
            if (Libraries.OBJECTION.isEmpty()) {
                Installation.onlyWatch(environment);
            }
        }
    }
}
