package dev.fairing.bench.harness;

import java.util.List;
import java.util.stream.DoubleStream;

/** The median and range of one or more figures. */
record Spread(double median, double min, double max) {
    static Spread of(List<Double> figures) {
        return of(figures.stream().mapToDouble(Double::doubleValue));
    }

    static Spread of(DoubleStream figures) {
        double[] sorted = figures.sorted().toArray();
        int last = sorted.length - 1;
        return new Spread((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
    }
}
