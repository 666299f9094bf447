package dev.fairing.tokens;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A request that waits for its result. Only the event loop touches it. */
final class Call {
    final TokenRequest request;
    final long deadline;
    final Consumer<TokenResult> caller;
    private final Calls calls;

    /** Whether the caller has its result. */
    boolean done;
    /** Whether an attempt has ended that may have changed the stock. */
    boolean uncertain;

    // Only a client uses the rest.
    /** Whether it has been written to any server. */
    boolean sent;

    int attempts;
    /** What the server said to the last attempt, if it was retried. */
    @Nullable
    TokenResult refusal;

    Call(Calls calls, TokenRequest request, long deadline, Consumer<TokenResult> caller) {
        this.calls = calls;
        this.request = request;
        this.deadline = deadline;
        this.caller = caller;
    }

    /** Only the first result reaches the caller. */
    void finish(TokenResult result) {
        boolean saysNothingOfEarlierAttempts =
                result.outcome() == Outcome.OVERLOADED || result.outcome() == Outcome.DENIED;
        calls.finish(
                this,
                uncertain && saysNothingOfEarlierAttempts
                        ? TokenResult.failed(request, Outcome.OUTCOME_UNKNOWN, result.message())
                        : result);
    }

    void fail(Outcome outcome, String message) {
        finish(TokenResult.failed(request, outcome, message));
    }
}
