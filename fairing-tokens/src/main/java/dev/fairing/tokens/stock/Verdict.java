package dev.fairing.tokens.stock;

import dev.fairing.tokens.Outcome;

/** What a stock says to a request. Redis stores the position in this list, so only add at its end. */
public enum Verdict {
    GRANTED(Outcome.GRANTED, ""),
    SOLD_OUT(Outcome.SOLD_OUT, ""),
    UNKNOWN_KEY(Outcome.UNKNOWN_KEY, "No stock has this key"),
    KEY_EXISTS(Outcome.CONFLICT, "The key has a stock already. Restock it, or delete it first"),
    NOT_TAKEN(Outcome.CONFLICT, "Fewer tokens were taken than this would release"),
    TOO_MANY(Outcome.INVALID, "A stock can hold at most " + Command.MAX_COUNT + " tokens"),
    RESERVATION_EXISTS(Outcome.CONFLICT, "The stock has a reservation of this name already"),
    UNKNOWN_RESERVATION(
            Outcome.UNKNOWN_RESERVATION, "The reservation was never made, has expired, or was committed or cancelled"),
    ID_REUSED(Outcome.INVALID, "The id was used on this key with other arguments"),
    /** It is never stored. */
    REDIS_FULL(
            Outcome.OVERLOADED,
            "Redis has reached its maxmemory. Delete stocks, shorten the id window, or give it more memory"),
    /** It is never stored. */
    HALTED(
            Outcome.OUTCOME_UNKNOWN,
            "Redis has lost changes of this stock, as in a restart or a failover, so the stock is halted."
                    + " Work out how many tokens really remain, delete the stock, and register that many");

    private final Outcome outcome;
    public final String message;

    Verdict(Outcome outcome, String message) {
        this.outcome = outcome;
        this.message = message;
    }

    public Answer result(Command request, long remaining, boolean replayed) {
        return new Answer(request, outcome, remaining, replayed, message);
    }
}
