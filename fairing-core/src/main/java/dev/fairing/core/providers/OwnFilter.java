package dev.fairing.core.providers;

import jakarta.ws.rs.container.ContainerRequestFilter;

/** A request filter that Fairing itself adds. Unlike one of the application's, it is known not to check roles. */
public interface OwnFilter extends ContainerRequestFilter {}
