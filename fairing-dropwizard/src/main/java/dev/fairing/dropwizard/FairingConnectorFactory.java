package dev.fairing.dropwizard;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.fairing.dropwizard.connector.ConnectorKeys;
import dev.fairing.dropwizard.connector.ConnectorLimits;
import dev.fairing.dropwizard.connector.NettyConnector;
import io.dropwizard.jetty.HttpConnectorFactory;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.Scheduler;
import org.eclipse.jetty.util.thread.ThreadPool;
import org.jspecify.annotations.Nullable;

/**
 * The connector of {@code type: fairing}, which puts Netty on an application port. It takes the keys of {@code type:
 * http}, and needs the {@link FairingBundle}. With {@code -Dfairing.enabled=false} it builds Jetty's own connector.
 */
@JsonTypeName("fairing")
public final class FairingConnectorFactory extends HttpConnectorFactory {
    @JsonProperty
    @NotNull
    @Valid
    private ConnectorLimits limits = new ConnectorLimits();

    @JsonProperty
    private boolean http2;

    /** Starts from the defaults of {@code type: http}. */
    public FairingConnectorFactory() {}

    @Override
    protected ServerConnector buildConnector(
            Server server,
            Scheduler scheduler,
            ByteBufferPool buffers,
            String name,
            @Nullable ThreadPool threads,
            ConnectionFactory... protocols) {
        ServerConnector stock = super.buildConnector(server, scheduler, buffers, name, threads, protocols);
        return FairingBundle.isEnabled()
                ? NettyConnector.inPlaceOf(stock, new ConnectorKeys(this, limits, http2, httpConnections()))
                : stock;
    }
}
