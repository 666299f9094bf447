package dev.fairing.netty.accesslog;

import dev.fairing.core.exchange.FinishedExchange;

/** Writes the value of one word of a pattern. It may keep a cache, so it is for one thread at a time. */
@FunctionalInterface
interface Field {
    void write(FinishedExchange exchange, long nowMillis, LineBuffer out);
}
