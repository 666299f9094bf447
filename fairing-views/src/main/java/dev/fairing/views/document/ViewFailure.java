package dev.fairing.views.document;

import dev.fairing.core.exchange.Causes;

/** Why a view could not be read or written. The API shows it as a ViewException, which describes each status. */
public final class ViewFailure extends RuntimeException {
    private final int status;

    public ViewFailure(int status, String message) {
        super(message);
        this.status = status;
    }

    public ViewFailure(int status, String what, Throwable cause) {
        super(what + ": " + Causes.rootMessage(cause), cause);
        this.status = status;
    }

    public int status() {
        return status;
    }

    /** Whether the same attempt may succeed later, with nobody mending anything. */
    public boolean mayPass() {
        return status == 503;
    }
}
