package dev.fairing.dropwizard.connector;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.fairing.netty.HttpLimits;
import io.dropwizard.util.DataSize;
import io.dropwizard.util.DataSizeUnit;
import io.dropwizard.util.Duration;
import io.dropwizard.validation.MinDataSize;
import io.dropwizard.validation.MinDuration;
import jakarta.validation.constraints.Min;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpConfiguration;
import org.jspecify.annotations.Nullable;

/** The {@code limits} key of a connector: those for which Jetty's connector has no key. See {@link HttpLimits}. */
public final class ConnectorLimits {
    private static final HttpLimits DEFAULTS = new HttpLimits();

    @JsonProperty
    @Min(1)
    private int maxConnections = DEFAULTS.maxConnections;

    @JsonProperty
    @Min(0)
    private int maxPipelinedRequests = DEFAULTS.maxPipelinedRequests;

    @JsonProperty
    @Min(1)
    private int maxConcurrentStreams = DEFAULTS.maxConcurrentStreams;

    @JsonProperty
    @Min(1)
    private int maxResets = DEFAULTS.maxResets;

    /** Dropwizard's own queue has no limit. */
    @JsonProperty
    @Min(0)
    private int maxQueuedRequests = 10_000;

    @JsonProperty
    @MinDuration(value = 1, unit = TimeUnit.MILLISECONDS)
    private @Nullable Duration headerTimeout;

    @JsonProperty
    @MinDuration(value = 1, unit = TimeUnit.MILLISECONDS)
    private @Nullable Duration bodyTimeout;

    @JsonProperty
    @MinDuration(value = 1, unit = TimeUnit.MILLISECONDS)
    private @Nullable Duration writeTimeout;

    @JsonProperty
    @MinDataSize(value = 1, unit = DataSizeUnit.MEBIBYTES)
    private @Nullable DataSize maxQueuedBytes;

    int maxQueuedRequests() {
        return maxQueuedRequests;
    }

    HttpLimits with(Connector connector, HttpConfiguration http) {
        HttpLimits limits = new HttpLimits();
        limits.maxRequestLine = http.getRequestHeaderSize();
        limits.maxHeaders = limits.maxRequestLine;
        limits.maxConnections = maxConnections;
        limits.maxPipelinedRequests = maxPipelinedRequests;
        limits.maxConcurrentStreams = maxConcurrentStreams;
        limits.maxResets = maxResets;
        limits.maxQueuedBytes = maxQueuedBytes == null ? DEFAULTS.maxQueuedBytes : maxQueuedBytes.toBytes();
        limits.idleTimeout = java.time.Duration.ofMillis(connector.getIdleTimeout());
        limits.headerTimeout = headerTimeout == null ? null : headerTimeout.toJavaDuration();
        limits.bodyTimeout = bodyTimeout == null ? null : bodyTimeout.toJavaDuration();
        limits.writeTimeout = writeTimeout == null ? null : writeTimeout.toJavaDuration();

        return limits;
    }
}
