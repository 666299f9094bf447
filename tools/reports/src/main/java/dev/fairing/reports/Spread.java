package dev.fairing.reports;

import java.util.stream.DoubleStream;

/** One figure over several rounds. With no rounds, all three are NaN. */
public record Spread(double median, double low, double high) {
    public static Spread of(DoubleStream rounds) {
        double[] sorted = rounds.filter(Double::isFinite).sorted().toArray();
        int count = sorted.length;
        return count == 0
                ? new Spread(Double.NaN, Double.NaN, Double.NaN)
                : new Spread((sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0], sorted[count - 1]);
    }

    public boolean isKnown() {
        return !Double.isNaN(median);
    }
}
