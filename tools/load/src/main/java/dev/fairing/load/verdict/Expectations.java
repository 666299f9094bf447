package dev.fairing.load.verdict;

import dev.fairing.load.run.Measurement;
import dev.fairing.reports.Figures;
import java.util.ArrayList;
import java.util.List;

/**
 * What a run must do to pass.
 *
 * @param tolerance the share of requests that may fail
 */
public record Expectations(List<Objective> objectives, double tolerance) {
    public List<String> missedBy(Measurement measured) {
        List<String> missed = new ArrayList<>();
        if (measured.scheduled() == 0) {
            missed.add("no request was measured");
        }
        if (measured.failedShare() > tolerance) {
            missed.add(Figures.count((double) measured.failed()) + " of " + Figures.count((double) measured.scheduled())
                    + " requests failed"
                    + (tolerance > 0 ? ", above the tolerance of " + Figures.percent(tolerance) : ""));
        }
        objectives.forEach(
                objective -> objective.missedBy(measured.latencyMillis()).ifPresent(missed::add));
        return missed;
    }

    public boolean tooSlow(Measurement measured) {
        return objectives.stream()
                .anyMatch(objective ->
                        objective.missedBy(measured.latencyMillis()).isPresent());
    }
}
