package dev.fairing.standalone.request;

import dev.fairing.standalone.message.EntityProviders;

/**
 * What all requests to one application share.
 *
 * @param basePath the encoded path below which the application lives, with no final slash: empty for the root
 */
public record RequestSettings(String basePath, BodyLimits limits, EntityProviders providers) {}
