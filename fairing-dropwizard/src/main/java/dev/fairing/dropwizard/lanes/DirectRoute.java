package dev.fairing.dropwizard.lanes;

/**
 * The way of one request along the direct lane.
 *
 * @param canonicalPath the form of its path that Jetty's handlers would see
 * @param entersContext whether it passes Jetty's servlet context, for its filters or its servlet objects. If not, it
 *     takes the short cut straight to the engine.
 * @param nonBlocking whether it may be served on the event loop
 */
public record DirectRoute(Target target, String canonicalPath, boolean entersContext, boolean nonBlocking) {}
