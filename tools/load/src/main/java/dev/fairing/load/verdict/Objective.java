package dev.fairing.load.verdict;

import static java.util.Objects.requireNonNull;

import dev.fairing.load.run.Times;
import dev.fairing.reports.Figures;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** A bound on one figure of the latency, such as p99 at 20 ms. */
public record Objective(String figure, double millis) {
    private static final Map<String, ToDoubleFunction<Times>> FIGURES = Map.of(
            "mean",
            Times::mean,
            "p50",
            Times::p50,
            "p90",
            Times::p90,
            "p99",
            Times::p99,
            "p99.9",
            Times::p999,
            "p999",
            Times::p999,
            "max",
            Times::max);

    public Objective {
        if (!FIGURES.containsKey(figure)) {
            throw new IllegalArgumentException(
                    "there is no figure '" + figure + "'; choose from mean, p50, p90, p99, p99.9 and max");
        }
    }

    Optional<String> missedBy(Times latency) {
        double actual = requireNonNull(FIGURES.get(figure)).applyAsDouble(latency);
        return actual <= millis
                ? Optional.empty()
                : Optional.of(figure + " is " + Figures.millis(actual) + ", above the objective of "
                        + Figures.millis(millis));
    }
}
