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

    interface Turn<S, T> {
        T take(S server) throws IOException, InterruptedException;
    }

    /** Returns each server's results, in the order of the servers. */
    static <S, T> Map<S, List<T>> of(List<S> servers, Run run, Turn<S, T> turn)
            throws IOException, InterruptedException {
        Map<S, List<T>> results = new LinkedHashMap<>();
        List<S> order = new ArrayList<>(servers);
        for (int round = 1; round <= run.options().rounds; round++) {
            System.err.println("  round " + round + " of " + run.options().rounds);
            for (S server : order) {
                results.computeIfAbsent(server, unused -> new ArrayList<>()).add(turn.take(server));
            }
            // Back and forth, so that a steady drift favours nobody.
            Collections.reverse(order);
        }
        return results;
    }
}
