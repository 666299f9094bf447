package dev.fairing.bench.harness;

import java.util.ArrayList;
import java.util.List;

/**
 * Decides from one-second slices when a server is warm. The rate alone cannot tell: it is also flat while the JIT
 * starves, and noise can hide a slow climb. So the compiler threads must have gone quiet too.
 */
final class Plateau {
    private static final double MOST_GAIN = 1.05;
    private static final double MOST_COMPILER_MILLIS = 50;

    private final int window;
    private final List<Slice> slices = new ArrayList<>();

    private record Slice(double rate, long compilerMillis) {}

    /** The last {@code window} slices must show no gain on the best before them. */
    Plateau(int window) {
        this.window = window;
    }

    void add(double rate, long compilerMillis) {
        slices.add(new Slice(rate, compilerMillis));
    }

    boolean reached() {
        int split = slices.size() - window;
        if (split < 1) {
            return false;
        }
        List<Slice> recent = slices.subList(split, slices.size());
        return bestRate(recent) <= bestRate(slices.subList(0, split)) * MOST_GAIN
                && recent.stream().mapToLong(Slice::compilerMillis).average().orElseThrow() <= MOST_COMPILER_MILLIS;
    }

    private static double bestRate(List<Slice> slices) {
        return slices.stream().mapToDouble(Slice::rate).max().orElseThrow();
    }
}
