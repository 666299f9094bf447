package dev.fairing.dropwizard.connector;

import io.dropwizard.jetty.HttpConnectorFactory;

/**
 * What the YAML says of one connector.
 *
 * @param jettys the keys that Jetty's connector has too
 * @param connectionsMetric the name of the timer of its connections
 */
public record ConnectorKeys(
        HttpConnectorFactory jettys, ConnectorLimits limits, boolean http2, String connectionsMetric) {}
