package dev.fairing.trial;

import java.util.List;

/** A copy of the user's service did not start, or has ended. */
public final class ServiceFailure extends RuntimeException {
    private final List<String> output;

    ServiceFailure(String message, List<String> output) {
        super(message);
        this.output = output;
    }

    /** The last lines that it printed. */
    public List<String> output() {
        return output;
    }
}
