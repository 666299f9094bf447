package dev.fairing.dropwizard.connector;

import dev.fairing.core.reflection.Names;
import io.dropwizard.jetty.HttpConnectorFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.eclipse.jetty.io.SelectorManager;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.LowResourceMonitor;
import org.eclipse.jetty.server.ServerConnector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the settings of a connector, and the things attached to it, that do not work with Netty as they do with Jetty. */
final class Unhonoured {
    private static final Logger LOG = LoggerFactory.getLogger(NettyConnector.class);
    private static final long SHUTDOWN_IDLE_MILLIS = 1000;

    private static final Map<String, Function<HttpConnectorFactory, Object>> TUNING_KEYS = new TreeMap<>(Map.of(
            "acceptorThreads", HttpConnectorFactory::getAcceptorThreads,
            "headerCacheSize", keys -> keys.getHeaderCacheSize().toBytes(),
            "inputBufferSize", keys -> keys.getInputBufferSize().toBytes(),
            "minResponseDataPerSecond",
                    keys -> keys.getMinResponseDataPerSecond().toBytes()));

    private Unhonoured() {}

    /** A port that went without the TLS or the PROXY header that such a factory adds would serve clients that it should not. */
    static void refuseOtherProtocols(ServerConnector connector, HttpConnectionFactory http) {
        for (ConnectionFactory factory : connector.getConnectionFactories()) {
            if (!factory.equals(http)) {
                throw new IllegalStateException("Fairing's connector cannot use the connection factory "
                        + Names.of(factory.getClass())
                        + ". Use type: fairing-https, useProxyProtocol or http2 in its place, or Jetty's connector");
            }
        }
    }

    /** Call it once the server has started, as an application can change its connectors until then. */
    static void warnOf(
            ServerConnector connector, HttpConnectorFactory keys, HttpConnectionFactory http, PortOptions openedWith) {
        List<String> found = new ArrayList<>();
        HttpConnectorFactory defaults = new HttpConnectorFactory();
        TUNING_KEYS.forEach((key, value) -> {
            if (!value.apply(keys).equals(value.apply(defaults))) {
                found.add("the key " + key);
            }
        });
        openedWith
                .differencesFrom(PortOptions.of(connector, http.getHttpConfiguration()))
                .forEach(option -> found.add("a change of " + option + " after the port was opened"));

        connector.getBeans(SelectorManager.SelectorManagerListener.class).stream()
                .filter(listener -> !(listener instanceof SelectorManager.AcceptListener))
                .forEach(listener -> found.add("the selector listener " + Names.of(listener.getClass())));
        if (connector.getSelectorManager().getEventListeners().stream()
                .anyMatch(listener -> listener instanceof SelectorManager.AcceptListener
                        && !connector.getEventListeners().contains(listener))) {
            found.add("an accept listener on the selector manager, which works as a bean of the connector");
        }
        if (connector.getServer().getBean(LowResourceMonitor.class) != null) {
            found.add("LowResourceMonitor's check of threads, which sees only Jetty's pool");
        }
        if (http.getHttpConfiguration().getIdleTimeout() >= 0) {
            found.add(
                    "HttpConfiguration.setIdleTimeout, for which there are limits.bodyTimeout and limits.writeTimeout");
        }
        if (connector.getShutdownIdleTimeout() != SHUTDOWN_IDLE_MILLIS) {
            found.add("setShutdownIdleTimeout, as a stop closes idle connections after one second");
        }
        found.forEach(thing -> LOG.warn(
                "Fairing's connector on port {} does not honour {}. Remove that, or use Jetty's connector.",
                connector.getLocalPort(),
                thing));
    }
}
