package dev.fairing.dropwizard;

/** The three ways in which a service can be run. */
enum Way {
    STOCK,
    BUNDLE,
    CONNECTOR
}
