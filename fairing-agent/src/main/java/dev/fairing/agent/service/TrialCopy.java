package dev.fairing.agent.service;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.core.server.ServerFactory;
import io.dropwizard.core.server.SimpleServerFactory;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jetty.ConnectorFactory;
import io.dropwizard.jetty.HttpConnectorFactory;
import io.dropwizard.jetty.HttpsConnectorFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.NetworkConnector;
import org.eclipse.jetty.server.Server;

/**
 * Makes this service one of the two copies that {@code fairing trial} runs, if that command's variables are in the
 * environment. The copy listens on free loopback ports, and says where in a folder that the command watches.
 */
final class TrialCopy {
    /** "stock" or "connector". */
    private static final String SIDE = "FAIRING_TRIAL";

    private static final String LOOPBACK = "127.0.0.1";

    private final boolean onConnector = isOnConnector();
    private final Path folder = Path.of(variable("FAIRING_TRIAL_FOLDER"));
    private final List<String> notes = new ArrayList<>();

    private TrialCopy() {}

    static boolean isOne() {
        return System.getenv(SIDE) != null;
    }

    static boolean isOnConnector() {
        return variable(SIDE).equals("connector");
    }

    private static String variable(String name) {
        String value = System.getenv(name);
        if (value == null) {
            throw new IllegalStateException(SIDE + " is set without " + name + ". Only fairing trial should set them.");
        }
        return value;
    }

    /** Tells the command that the agent is here, and ends this JVM if the command is killed and cannot do that itself. */
    @SuppressWarnings("FutureReturnValueIgnored")
    static void announce() {
        TrialCopy copy = new TrialCopy();
        copy.write("pid", Long.toString(ProcessHandle.current().pid()));
        ProcessHandle.of(Long.parseLong(variable("FAIRING_TRIAL_PARENT")))
                .orElseThrow(
                        () -> new IllegalStateException(
                                "The process of fairing trial is not in sight. It must run the service on its own machine, outside a container."))
                .onExit()
                .thenRun(() -> {
                    Stream.of("pid", "started.json", "")
                            .forEach(file -> copy.folder.resolve(file).toFile().delete());
                    System.exit(1);
                });
    }

    static void prepare(Configuration configuration, Environment environment) {
        TrialCopy copy = new TrialCopy();
        copy.move(configuration.getServerFactory());
        environment.lifecycle().addServerLifecycleListener(server -> copy.report(server, environment));
    }

    private void move(ServerFactory server) {
        if (server instanceof DefaultServerFactory separate) {
            List<ConnectorFactory> connectors = separate.getApplicationConnectors();
            if (connectors.size() > 1) {
                notes.add(
                        "Of the service's " + connectors.size() + " application connectors, only the first was used.");
            }
            separate.setApplicationConnectors(List.of(inPlaceOf(connectors.get(0))));
            separate.setAdminConnectors(List.of(onLoopback(new HttpConnectorFactory())));
        } else if (server instanceof SimpleServerFactory shared) {
            shared.setConnector(inPlaceOf(shared.getConnector()));
        } else {
            throw new IllegalStateException("fairing trial needs a server of type default or simple, and this is a "
                    + server.getClass().getName());
        }
    }

    /** The connector that the YAML would give with another type, and with the same keys. */
    private HttpConnectorFactory inPlaceOf(ConnectorFactory given) {
        if (Connectors.isFairings(given)) {
            return onLoopback((HttpConnectorFactory) given);
        }
        HttpConnectorFactory plain = Connectors.asPlain(given);
        if (plain.getClass() != given.getClass()) {
            notes.add("The service's connector is a " + given.getClass().getSimpleName()
                    + ". Both copies used its keys for " + (plain instanceof HttpsConnectorFactory ? "https" : "http")
                    + " only, and spoke HTTP/1.1.");
        }
        return onLoopback(onConnector ? (HttpConnectorFactory) Connectors.onFairing(plain) : plain);
    }

    private static HttpConnectorFactory onLoopback(HttpConnectorFactory connector) {
        connector.setBindHost(LOOPBACK);
        connector.setPort(0);
        connector.setInheritChannel(false);
        if (connector instanceof HttpsConnectorFactory secure) {
            // The certificate does not name the loopback address.
            secure.setDisableSniHostCheck(true);
        }
        return connector;
    }

    /** Dropwizard adds the application's connector first and the admin's last. A simple server has one for both. */
    private void report(Server server, Environment environment) {
        Connector[] connectors = server.getConnectors();
        ObjectNode started = JsonNodeFactory.instance
                .objectNode()
                .put("url", urlOf(connectors[0]))
                .put(
                        "adminUrl",
                        urlOf(connectors[connectors.length - 1])
                                + environment.getAdminContext().getContextPath());
        notes.forEach(started.putArray("notes")::add);
        write("started.json", started.toString());
    }

    private static String urlOf(Connector connector) {
        return (connector.getProtocols().contains("ssl") ? "https://" : "http://") + LOOPBACK + ":"
                + ((NetworkConnector) connector).getLocalPort();
    }

    /** The file appears whole, or not at all. */
    private void write(String name, String text) {
        try {
            Files.move(
                    Files.writeString(folder.resolve(name + ".part"), text),
                    folder.resolve(name),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
