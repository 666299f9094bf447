/**
 * Hosts the engine on a started Jersey application. Everything that depends on Jersey's internals is here. If one of
 * them is not as expected, {@link dev.fairing.dropwizard.jersey.JerseyHost#link} throws, and Jersey keeps every route.
 */
package dev.fairing.dropwizard.jersey;
