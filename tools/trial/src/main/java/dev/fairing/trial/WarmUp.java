package dev.fairing.trial;

import java.util.ArrayList;
import java.util.List;

/** Tells when a copy is warm: its JIT compiler has fallen idle, and its CPU a request has stopped falling. */
final class WarmUp {
    private static final double IDLE_COMPILER_CORES = 0.05;
    private static final double STILL_FALLING = 0.95;

    private final List<Double> costs = new ArrayList<>();
    private int quietSlices;

    /** @param compilerCores NaN if the system does not tell */
    void add(double cpuMillisEach, double compilerCores) {
        costs.add(cpuMillisEach);
        quietSlices = compilerCores > IDLE_COMPILER_CORES ? 0 : quietSlices + 1;
    }

    /** Compares the last two slices with the two before them. */
    boolean isFlat() {
        int count = costs.size();
        return count >= 4
                && quietSlices >= 2
                && costs.get(count - 1) + costs.get(count - 2)
                        >= STILL_FALLING * (costs.get(count - 3) + costs.get(count - 4));
    }
}
