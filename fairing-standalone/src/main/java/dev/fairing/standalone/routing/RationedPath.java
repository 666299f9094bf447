package dev.fairing.standalone.routing;

import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.core.Response;

/**
 * A path that a regular expression may read only so often. Even a template like {@code {a}-{b}-{c}} backtracks for
 * minutes over a long run of hyphens, and matching runs on an event loop.
 */
final class RationedPath implements CharSequence {
    private static final int MAX_READS = 1_000_000;

    private final String path;
    private int reads;

    RationedPath(String path) {
        this.path = path;
    }

    @Override
    public char charAt(int index) {
        if (++reads > MAX_READS) {
            throw tooCostly();
        }
        return path.charAt(index);
    }

    static ClientErrorException tooCostly() {
        return new ClientErrorException(
                "The path is too long to match against its template", Response.Status.REQUEST_URI_TOO_LONG);
    }

    @Override
    public int length() {
        return path.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
        return path.subSequence(start, end);
    }

    @Override
    public String toString() {
        return path;
    }
}
