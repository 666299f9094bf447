package dev.fairing.load.generator;

import org.jspecify.annotations.Nullable;

/** One request that has been sent. Only its first outcome counts, and only its event loop may report one. */
public final class Shot {
    final long scheduledNanos;
    final long sentNanos;
    /** False in the warm-up. */
    final boolean measured;
    /** Null while it waits to be sent again. */
    @Nullable
    Wire wire;

    int entry;

    private final Driver driver;

    Shot(Driver driver, long scheduledNanos, long sentNanos, boolean measured) {
        this.driver = driver;
        this.scheduledNanos = scheduledNanos;
        this.sentNanos = sentNanos;
        this.measured = measured;
    }

    /** A whole reply. Its fault says why it is a failure, and is null for a success. */
    public record Reply(
            String status,
            String coding,
            long bodyBytes,
            @Nullable String fault) {}

    /** Says which of the protocol's {@link Protocol#entries} the request is. */
    public void drawn(int index) {
        entry = index;
    }

    public void answered(Reply reply) {
        driver.ended(this, reply, reply.fault);
    }

    public void failed(String cause) {
        driver.ended(this, null, cause);
    }

    /** The server has promised that it did not act on the request, so it goes out again with its clock still running. */
    public void unprocessed() {
        driver.resend(this);
    }
}
