package dev.fairing.load.probe;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Turns counters that only grow into rates. Those that a turn does not mention are forgotten. */
final class Rates {
    private Map<String, Long> earlier = Map.of();
    private Map<String, Long> current = Map.of();
    private long turnNanos;
    private double seconds;

    void nextTurn(long nanos) {
        earlier = current;
        current = new HashMap<>();
        seconds = (double) (nanos - turnNanos) / 1e9;
        turnNanos = nanos;
    }

    /** NaN for a counter that is new, or has started again. */
    double perSecond(String name, long counter) {
        current.put(name, counter);
        Long before = earlier.get(name);
        return before == null || counter < before || seconds <= 0 ? Double.NaN : (double) (counter - before) / seconds;
    }

    static double most(DoubleStream rates) {
        return rates.filter(Double::isFinite).max().orElse(Double.NaN);
    }

    static double sum(DoubleStream rates) {
        return rates.filter(Double::isFinite).reduce(Double::sum).orElse(Double.NaN);
    }
}
