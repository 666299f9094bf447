package dev.fairing.examples.greeting;

/** A greeting, and how many have been given so far. */
public record Saying(long id, String content) {}
