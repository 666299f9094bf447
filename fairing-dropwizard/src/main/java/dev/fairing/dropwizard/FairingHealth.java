package dev.fairing.dropwizard;

import com.codahale.metrics.health.HealthCheck;
import dev.fairing.dropwizard.connector.NettyConnector;
import dev.fairing.dropwizard.requestlog.FastRequestLog;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Server;

/** Fails while requests cannot be served although the process lives: the request log or an event loop is stuck. */
final class FairingHealth extends HealthCheck {
    static final String NAME = "fairing";

    private final Server server;
    private final FastRequestLog log;

    FairingHealth(Server server, FastRequestLog log) {
        this.server = server;
        this.log = log;
    }

    @Override
    protected Result check() {
        Stream<String> loops =
                server.getBeans(NettyConnector.class).stream().flatMap(connector -> connector.fault().stream());
        String faults = Stream.concat(log.faults(), loops).collect(Collectors.joining("; "));
        return faults.isEmpty() ? Result.healthy() : Result.unhealthy(faults);
    }
}
