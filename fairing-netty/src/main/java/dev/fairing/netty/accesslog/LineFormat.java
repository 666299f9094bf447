package dev.fairing.netty.accesslog;

import dev.fairing.core.exchange.FinishedExchange;

/** Writes the whole line of a request, with its line feed. One thread at a time calls it, so it may keep a cache. */
public interface LineFormat {
    void write(FinishedExchange exchange, long nowMillis, LineBuffer out);
}
