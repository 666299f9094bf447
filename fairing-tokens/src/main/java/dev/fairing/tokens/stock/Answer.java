package dev.fairing.tokens.stock;

import dev.fairing.tokens.Outcome;

/** What became of a {@link Command}. The API's TokenResult wraps one, and describes its parts. */
public record Answer(Command request, Outcome outcome, long remaining, boolean replayed, String message) {
    public static final long NO_COUNT = -1;

    /** For a request that the stock has not answered. */
    public static Answer failed(Command request, Outcome outcome, String message) {
        return new Answer(request, outcome, NO_COUNT, false, message);
    }

    public boolean granted() {
        return outcome == Outcome.GRANTED;
    }

    /** JSON. */
    @Override
    public String toString() {
        return Json.result(new StringBuilder("{"), this).append('}').toString();
    }
}
