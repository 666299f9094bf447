package dev.fairing.views.store;

/**
 * How far a partition has been read.
 *
 * @param offset of the next record
 * @param version the highest that a record before it was given
 */
public record Position(long offset, long version) {}
