package dev.fairing.bench.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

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

    interface Slicer {
        Round next() throws IOException, InterruptedException;
    }

    /** Loads a server until its plateau or the deadline, and returns whether it is warm. */
    static boolean climb(RunningServer server, int window, long deadline, Run run, Slicer load)
            throws IOException, InterruptedException {
        Plateau plateau = new Plateau(window);
        while (!plateau.reached() && System.nanoTime() - deadline < 0) {
            long before = Proc.compilerMillis(server.pid());
            double rate = load.next().load().rate();
            long compiling = Proc.compilerMillis(server.pid()) - before;
            plateau.add(rate, compiling);
            if (run.options().verbose) {
                System.err.printf(Locale.ROOT, "    %,.0f requests/s, %d ms compiling%n", rate, compiling);
            }
        }
        return plateau.reached();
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
