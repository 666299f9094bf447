package dev.fairing.tokens;

import java.util.concurrent.CompletableFuture;

/** Stocks of tokens: a {@link TokenService} in this process, or a {@link TokenClient} of others. */
public interface Tokens extends AutoCloseable {
    /**
     * Sends a request from any thread. The future completes by the deadline and never fails: each fault is an {@link
     * Outcome}. What depends on it may run on an event loop, and must not block.
     */
    CompletableFuture<TokenResult> send(TokenRequest request);

    /** Lets the requests in flight end, and refuses new ones. Not to be called from a result's callback. */
    @Override
    void close();
}
