package dev.fairing.dropwizard.jersey;

/**
 * Something in a service that keeps a route off a faster lane.
 *
 * @param reason a phrase that names it
 * @param remedy a sentence that says what to change
 */
public record Obstacle(String reason, String remedy) {}
