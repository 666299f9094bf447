package dev.fairing.bench.harness;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives the servers of a case their turns. */
final class Rounds {
    private Rounds() {}

    interface Turn<T> {
        T take(RunningServer server) throws IOException, InterruptedException;
    }

    /** Returns each server's results, in the order of the servers. */
    static <T> Map<RunningServer, List<T>> of(List<RunningServer> servers, Run run, Turn<T> turn)
            throws IOException, InterruptedException {
        Map<RunningServer, List<T>> results = new LinkedHashMap<>();
        List<RunningServer> order = new ArrayList<>(servers);
        for (int round = 1; round <= run.options().rounds; round++) {
            System.err.println("  round " + round + " of " + run.options().rounds);
            for (RunningServer server : order) {
                results.computeIfAbsent(server, unused -> new ArrayList<>()).add(turn.take(server));
            }
            // Back and forth, so that a steady drift favours nobody.
            Collections.reverse(order);
        }
        return results;
    }
}
