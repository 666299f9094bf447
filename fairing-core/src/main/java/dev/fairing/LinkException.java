package dev.fairing;

/** An application cannot be served. The message lists every problem, each with its place and its remedy. */
public final class LinkException extends RuntimeException {
    public LinkException(String message) {
        super(message);
    }
}
