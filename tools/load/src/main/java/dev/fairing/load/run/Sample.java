package dev.fairing.load.run;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;

/** The gauges that could be read, each over the time from the last sample to {@code second}. */
public record Sample(double second, Map<String, Double> gauges) {
    /** NaN if no sample has the gauge, so that every comparison with it is false. */
    public static double mean(List<Sample> samples, Gauge gauge) {
        return values(samples, gauge).average().orElse(Double.NaN);
    }

    public static DoubleStream values(List<Sample> samples, Gauge gauge) {
        return samples.stream()
                .map(sample -> sample.gauges.get(gauge.key()))
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue);
    }
}
