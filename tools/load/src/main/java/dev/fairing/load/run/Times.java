package dev.fairing.load.run;

import org.HdrHistogram.Histogram;

/** A distribution of times, in milliseconds. With no samples, all are 0. */
public record Times(long count, double min, double mean, double p50, double p90, double p99, double p999, double max) {
    public static Times of(Histogram nanos) {
        return new Times(
                nanos.getTotalCount(),
                millis(nanos.getMinValue()),
                millis(nanos.getMean()),
                at(nanos, 50),
                at(nanos, 90),
                at(nanos, 99),
                at(nanos, 99.9),
                millis(nanos.getMaxValue()));
    }

    public static double at(Histogram nanos, double percentile) {
        return millis(nanos.getValueAtPercentile(percentile));
    }

    private static double millis(long nanos) {
        return millis((double) nanos);
    }

    private static double millis(double nanos) {
        return Math.rint(nanos / 100) / 1e4;
    }
}
