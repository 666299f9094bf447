package dev.fairing.core.request;

import jakarta.ws.rs.ext.Providers;

/**
 * What all requests to one application share.
 *
 * @param basePath the encoded path below which the application lives, with no final slash: empty for the root
 */
public record RequestSettings(String basePath, BodyLimits limits, Providers providers) {}
