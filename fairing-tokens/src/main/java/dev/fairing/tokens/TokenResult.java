package dev.fairing.tokens;

import dev.fairing.tokens.stock.Answer;

/** The answer to a request. Immutable. */
public final class TokenResult {
    private final TokenRequest request;
    private final Answer answer;

    TokenResult(TokenRequest request, Answer answer) {
        this.request = request;
        this.answer = answer;
    }

    public Outcome outcome() {
        return answer.outcome();
    }

    /** Whether the outcome is {@link Outcome#GRANTED}. False does not mean sold out. */
    public boolean granted() {
        return answer.granted();
    }

    /** How many tokens could be taken right after the request, or -1 if there is no stock or that is not known. */
    public long remaining() {
        return answer.remaining();
    }

    /** Whether this is the recorded result of an earlier attempt with the same id. */
    public boolean replayed() {
        return answer.replayed();
    }

    /** Why, for people. Empty if it was granted or sold out. */
    public String message() {
        return answer.message();
    }

    /** The request as it was sent, with any id that the client gave it. Send this again after an unknown outcome. */
    public TokenRequest request() {
        return request;
    }

    /** JSON. */
    @Override
    public String toString() {
        return answer.toString();
    }
}
