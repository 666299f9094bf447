package dev.fairing.core.exchange;

/** Answers requests. */
@FunctionalInterface
public interface ExchangeHandler {
    /** Takes over an exchange, and sees to it that it ends. It must not block: this may be an event loop. */
    void handle(Exchange exchange);
}
