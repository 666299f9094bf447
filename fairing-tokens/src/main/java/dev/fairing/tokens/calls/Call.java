package dev.fairing.tokens.calls;

import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.stock.Answer;
import dev.fairing.tokens.stock.Command;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A request that waits for its result. Only the event loop touches it. */
public final class Call {
    public final Command request;
    final long deadline;
    final Consumer<Answer> caller;
    private final Calls calls;

    /** Whether the caller has its result. */
    public boolean done;
    /** Whether an attempt has ended that may have changed the stock. */
    public boolean uncertain;

    // Only a client uses the rest.
    /** Whether it has been written to any server. */
    public boolean sent;

    public int attempts;
    /** What the server said to the last attempt, if it was retried. */
    public @Nullable Answer refusal;

    Call(Calls calls, Command request, long deadline, Consumer<Answer> caller) {
        this.calls = calls;
        this.request = request;
        this.deadline = deadline;
        this.caller = caller;
    }

    /** Only the first result reaches the caller. */
    public void finish(Answer result) {
        boolean saysNothingOfEarlierAttempts =
                result.outcome() == Outcome.OVERLOADED || result.outcome() == Outcome.DENIED;
        calls.finish(
                this,
                uncertain && saysNothingOfEarlierAttempts
                        ? Answer.failed(request, Outcome.OUTCOME_UNKNOWN, result.message())
                        : result);
    }

    public void fail(Outcome outcome, String message) {
        finish(Answer.failed(request, outcome, message));
    }
}
