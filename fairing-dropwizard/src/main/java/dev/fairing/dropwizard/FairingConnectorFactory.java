package dev.fairing.dropwizard;

import com.codahale.metrics.MetricRegistry;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.fairing.dropwizard.connector.ConnectorKeys;
import dev.fairing.dropwizard.connector.NettyConnector;
import dev.fairing.dropwizard.lanes.Service;
import io.dropwizard.jetty.HttpConnectorFactory;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.thread.ThreadPool;
import org.jspecify.annotations.Nullable;

/**
 * The connector of {@code type: fairing}, which puts Netty on an application port. It takes the keys of {@code type:
 * http}, and needs the {@link FairingBundle}. With {@code -Dfairing.enabled=false} it builds Jetty's own connector.
 */
@JsonTypeName("fairing")
public final class FairingConnectorFactory extends HttpConnectorFactory {
    /** Starts from the defaults of {@code type: http}. */
    public FairingConnectorFactory() {}

    /** Makes the {@code check} command, and start-up, name each key that is set and cannot be honoured. */
    @JsonIgnore
    @Size(max = 0, message = "${validatedValue} cannot be honoured by type: fairing. Remove each, or use type: http")
    List<String> getKeys() {
        return FairingBundle.isEnabled() ? ConnectorKeys.refused(this) : List.of();
    }

    @Override
    public Connector build(Server server, MetricRegistry metrics, String name, @Nullable ThreadPool threadPool) {
        if (!FairingBundle.isEnabled()) {
            return super.build(server, metrics, name, threadPool);
        }
        ConnectorKeys.requireHonoured(this);
        Service service = server.getBean(Service.class);
        if (service == null) {
            throw new IllegalStateException(
                    "A connector of type: fairing needs the bundle. Call bootstrap.addBundle(new FairingBundle()), or use type: http.");
        }
        if (threadPool != null) {
            throw new IllegalStateException(
                    "type: fairing is for application connectors. Use type: http for the admin connector.");
        }
        return new NettyConnector(
                server,
                service,
                this,
                name,
                buildBufferPool(),
                buildHttpConnectionFactory(buildHttpConfiguration()),
                metrics.timer(httpConnections()));
    }
}
