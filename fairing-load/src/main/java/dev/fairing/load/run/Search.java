package dev.fairing.load.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A search for the highest rate that meets the objectives.
 *
 * @param maxRate 0 if no rate met them
 * @param limit the verdict on the lowest rate that did not
 */
public record Search(
        double maxRate, List<Trial> trials, @Nullable Verdict limit) {
    public record Trial(double rate, double achievedRate, double p99Millis, List<String> missed) {}
}
