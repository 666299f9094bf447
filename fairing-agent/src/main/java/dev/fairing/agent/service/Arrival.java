package dev.fairing.agent.service;

import dev.fairing.agent.FairingAgent;
import io.dropwizard.core.setup.Bootstrap;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides what the agent adds to a service whose application has just been initialized. */
public final class Arrival implements Consumer<Object> {
    private static final String MODE = "fairing.agent";

    @Override
    public void accept(Object given) {
        String mode = TrialCopy.isOne()
                ? "connector"
                : System.getProperty(MODE, "connector").strip().toLowerCase(Locale.ROOT);
        if (!List.of("connector", "bundle", "off").contains(mode)) {
            throw new IllegalArgumentException("-D" + MODE + " is '" + mode + "'. Use connector, bundle or off.");
        }
        if (mode.equals("off")) {
            return;
        }
        String own = FairingAgent.class.getPackage().getImplementationVersion();
        String other = versionOfServicesLibraries();
        if (other != null && !other.equals(own) && !serviceHasTheBundle()) {
            FairingAgent.say("is version " + own + ", and the service has libraries of Fairing " + other);
            return;
        }
        ((Bootstrap<?>) given).addBundle(new AgentBundle(mode.equals("connector")));
    }

    /** Then all of Fairing is the service's own, in whatever version, and the agent uses only its API. */
    private static boolean serviceHasTheBundle() {
        return Bootstrap.class.getResource("/dev/fairing/dropwizard/FairingBundle.class") != null;
    }

    /** Null if it has none, such as that for assets. */
    private static @Nullable String versionOfServicesLibraries() {
        try (InputStream in =
                Bootstrap.class.getResourceAsStream("/META-INF/maven/dev.fairing/fairing-core/pom.properties")) {
            Properties core = new Properties();
            core.load(in == null ? InputStream.nullInputStream() : in);
            return core.getProperty("version");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
