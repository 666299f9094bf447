package dev.fairing.load.generator;

/** One connection that is ready for requests. Only its event loop calls it. */
public interface Wire {
    /** False for good once the connection is closed or closing. */
    boolean takesRequests();

    /** Sends a request, and later tells the shot what became of it. */
    void send(Shot shot);

    /** Frees the slot of a request that has timed out. */
    void abandon(Shot shot);
}
