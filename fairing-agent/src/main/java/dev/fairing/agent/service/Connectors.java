package dev.fairing.agent.service;

import dev.fairing.dropwizard.FairingConnectorFactory;
import dev.fairing.dropwizard.FairingHttpsConnectorFactory;
import io.dropwizard.core.server.DefaultServerFactory;
import io.dropwizard.core.server.ServerFactory;
import io.dropwizard.core.server.SimpleServerFactory;
import io.dropwizard.jetty.ConnectorFactory;
import io.dropwizard.jetty.HttpConnectorFactory;
import io.dropwizard.jetty.HttpsConnectorFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.function.UnaryOperator;

/** Gives a connector of a configuration another type, and the same keys. */
final class Connectors {
    private Connectors() {}

    /** Changes the application's connectors, and not the admin's. A server factory of the service's own is left alone. */
    static void changeEach(ServerFactory server, UnaryOperator<ConnectorFactory> change) {
        if (server instanceof DefaultServerFactory separate) {
            separate.setApplicationConnectors(new ArrayList<>(
                    separate.getApplicationConnectors().stream().map(change).toList()));
        } else if (server instanceof SimpleServerFactory shared) {
            shared.setConnector(change.apply(shared.getConnector()));
        }
    }

    static boolean isFairings(ConnectorFactory given) {
        return given instanceof FairingConnectorFactory || given instanceof FairingHttpsConnectorFactory;
    }

    /** Only {@code http} and {@code https} have a twin. Any other type, such as {@code h2}, stays Jetty's. */
    static ConnectorFactory onFairing(ConnectorFactory given) {
        if (given.getClass() == HttpConnectorFactory.class) {
            return withKeysOf(given, new FairingConnectorFactory());
        }
        return given.getClass() == HttpsConnectorFactory.class
                ? withKeysOf(given, new FairingHttpsConnectorFactory())
                : given;
    }

    /** The {@code http} or {@code https} connector that is most like the given one. */
    static HttpConnectorFactory asPlain(ConnectorFactory given) {
        return withKeysOf(
                given,
                given instanceof HttpsConnectorFactory ? new HttpsConnectorFactory() : new HttpConnectorFactory());
    }

    private static HttpConnectorFactory withKeysOf(ConnectorFactory given, HttpConnectorFactory other) {
        for (Class<?> type = other.getClass(); type != Object.class; type = type.getSuperclass()) {
            if (type.isInstance(given)) {
                copyFields(type, given, other);
            }
        }
        return other;
    }

    /** By reflection, so that a key which a later Dropwizard adds is copied too. */
    private static void copyFields(Class<?> type, Object from, Object to) {
        for (Field field : type.getDeclaredFields()) {
            if (!Modifier.isStatic(field.getModifiers())) {
                try {
                    field.setAccessible(true);
                    field.set(to, field.get(from));
                } catch (IllegalAccessException e) {
                    throw new IllegalStateException(e);
                }
            }
        }
    }
}
