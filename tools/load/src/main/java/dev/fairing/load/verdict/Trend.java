package dev.fairing.load.verdict;

import static dev.fairing.reports.Figures.millis;
import static dev.fairing.reports.Figures.rate;

import dev.fairing.load.run.Measurement.Second;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Tells from the client's side whether a server got faster during a run. */
final class Trend {
    private Trend() {}

    /** Compares the first and last quarter of the window. Returns the evidence, or null if there is no such gain. */
    static @Nullable String improvement(Evidence run) {
        List<Second> window = run.window();
        if (window.size() < 3) {
            return null;
        }
        int quarter = Math.max(1, window.size() / 4);
        // A slow start is the server's only where the generator had time to spare.
        List<Second> first = window.subList(0, quarter).stream()
                .filter(run.generatorFull().negate())
                .toList();
        List<Second> last = window.subList(window.size() - quarter, window.size());
        if (first.isEmpty() || last.stream().anyMatch(second -> second.ok() == 0 || second.failed() > 0)) {
            return null;
        }
        if (run.pace().closedLoop()) {
            double before = mean(first, second -> (double) second.ok() / second.length());
            double after = mean(last, second -> (double) second.ok() / second.length());
            return after >= 2 * before
                    ? "its rate rose from " + rate(before) + " to " + rate(after) + " during the run"
                    : null;
        }
        // A median, since one pause near the start is not a cold server.
        double before = mean(first, second -> second.latencyMillis().p50());
        double after = mean(last, second -> second.latencyMillis().p50());
        return before >= 3 * after && before - after >= 5 && !run.measured().fellBehind()
                ? "its median latency fell from " + millis(before) + " to " + millis(after) + " during the run"
                : null;
    }

    private static double mean(List<Second> seconds, ToDoubleFunction<Second> figure) {
        return seconds.stream().mapToDouble(figure).average().orElseThrow();
    }
}
