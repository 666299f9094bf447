package dev.fairing.cli;

/** Ends a command with one line and the status 1. */
final class CommandFailure extends RuntimeException {
    CommandFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
