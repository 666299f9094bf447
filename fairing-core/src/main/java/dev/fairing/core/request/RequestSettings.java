package dev.fairing.core.request;

import jakarta.ws.rs.ext.Providers;

/**
 * What all requests to one application share.
 *
 * @param basePath the encoded path below which the application lives, with no final slash: empty for the root
 * @param maxBufferedBody the most bytes of a request body that are read into memory
 */
public record RequestSettings(String basePath, long maxBufferedBody, Providers providers) {}
