package dev.fairing.core.exchange;

/** Hears of the end of every request, whether it was answered, refused or cut off. */
@FunctionalInterface
public interface ExchangeListener {
    /** Called once for each request, by many threads at once, event loops among them: waiting here slows requests. */
    void onFinished(FinishedExchange exchange);
}
