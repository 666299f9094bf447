package dev.fairing.tokens;

/** The answer to a request. Immutable. */
public final class TokenResult {
    static final long NO_COUNT = -1;

    final TokenRequest request;
    private final Outcome outcome;
    private final long remaining;
    private final boolean replayed;
    private final String message;

    TokenResult(TokenRequest request, Outcome outcome, long remaining, boolean replayed, String message) {
        this.request = request;
        this.outcome = outcome;
        this.remaining = remaining;
        this.replayed = replayed;
        this.message = message;
    }

    /** For a request that the stock has not answered. */
    static TokenResult failed(TokenRequest request, Outcome outcome, String message) {
        return new TokenResult(request, outcome, NO_COUNT, false, message);
    }

    public Outcome outcome() {
        return outcome;
    }

    /** Whether the outcome is {@link Outcome#GRANTED}. False does not mean sold out. */
    public boolean granted() {
        return outcome == Outcome.GRANTED;
    }

    /** How many tokens could be taken right after the request, or -1 if there is no stock or that is not known. */
    public long remaining() {
        return remaining;
    }

    /** Whether this is the recorded result of an earlier attempt with the same id. */
    public boolean replayed() {
        return replayed;
    }

    /** Why, for people. Empty if it was granted or sold out. */
    public String message() {
        return message;
    }

    /** The request as it was sent, with any id that the client gave it. Send this again after an unknown outcome. */
    public TokenRequest request() {
        return request;
    }

    /** JSON. */
    @Override
    public String toString() {
        return Json.result(new StringBuilder("{"), this).append('}').toString();
    }
}
