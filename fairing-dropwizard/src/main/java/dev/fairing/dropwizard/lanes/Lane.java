package dev.fairing.dropwizard.lanes;

import java.util.Locale;

/** The ways that a request can take, fastest first. */
public enum Lane {
    /** Netty, and the engine. */
    DIRECT,
    /** Jetty's handlers and servlet filters, and the engine. */
    FILTERED,
    /** Jetty's handlers and servlet filters, and Jersey. */
    JERSEY;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
