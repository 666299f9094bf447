package dev.fairing.dropwizard.connector;

import dev.fairing.netty.HttpLimits;
import dev.fairing.netty.server.HttpSettings;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.ServerConnector;

/** The settings of Jetty's connector that Netty takes once, when the port is opened. Each has the name of its property. */
record PortOptions(
        int acceptQueueSize,
        boolean reuseAddress,
        boolean reusePort,
        boolean acceptedTcpNoDelay,
        int acceptedReceiveBufferSize,
        int acceptedSendBufferSize,
        boolean persistentConnectionsEnabled,
        boolean sendDateHeader,
        long minRequestDataRate) {

    static PortOptions of(ServerConnector connector, HttpConfiguration http) {
        return new PortOptions(
                connector.getAcceptQueueSize(),
                connector.getReuseAddress(),
                connector.isReusePort(),
                connector.getAcceptedTcpNoDelay(),
                connector.getAcceptedReceiveBufferSize(),
                connector.getAcceptedSendBufferSize(),
                http.isPersistentConnectionsEnabled(),
                http.getSendDateHeader(),
                http.getMinRequestDataRate());
    }

    HttpSettings applyTo(HttpSettings settings, HttpLimits limits) {
        limits.minBodyRate = minRequestDataRate;
        return settings.limits(limits)
                .backlog(acceptQueueSize)
                .reuseAddress(reuseAddress)
                .reusePort(reusePort)
                .sockets(acceptedTcpNoDelay, acceptedReceiveBufferSize, acceptedSendBufferSize)
                .keepAlive(persistentConnectionsEnabled)
                .dateHeader(sendDateHeader);
    }

    /** The names of the settings that have another value there. */
    List<String> differencesFrom(PortOptions other) {
        List<String> names = new ArrayList<>();
        try {
            for (RecordComponent option : PortOptions.class.getRecordComponents()) {
                if (!option.getAccessor()
                        .invoke(this)
                        .equals(option.getAccessor().invoke(other))) {
                    names.add(option.getName());
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("A record cannot read itself", e);
        }
        return names;
    }
}
