package dev.fairing.tokens;

import java.util.Locale;

/** What became of a request. Only {@link #GRANTED} and {@link #OUTCOME_UNKNOWN} can have changed anything. */
public enum Outcome {
    /** It was done. */
    GRANTED,
    /** Fewer tokens remain than were asked for. */
    SOLD_OUT,
    /** No stock has this key. It was never registered, was deleted or has expired. */
    UNKNOWN_KEY,
    /** The stock has no such reservation. It was never made, has expired, or was committed or cancelled. */
    UNKNOWN_RESERVATION,
    /** The key or reservation exists already, or more would be released than was taken. */
    CONFLICT,
    /** An argument is out of its range, or the id was used with other arguments. */
    INVALID,
    /** The server's secret is missing or wrong. */
    DENIED,
    /** There is no room for the request now. Try again later. */
    OVERLOADED,
    /** It may have been done, or may yet be. Send it again with the same id to find out. */
    OUTCOME_UNKNOWN;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** As in JSON, metrics and the command line: {@code sold_out}. */
    @Override
    public String toString() {
        return label;
    }
}
