package dev.fairing.load.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A search for the highest rate that meets the objectives.
 *
 * @param maxRate 0 if no rate met them
 * @param limit the verdict on the lowest rate that did not
 * @param interrupted whether it was stopped early, so that a higher rate may pass too
 */
public record Search(
        double maxRate,
        List<Trial> trials,
        @Nullable Verdict limit,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean interrupted) {
    public record Trial(double rate, double achievedRate, double p99Millis, List<String> missed) {}
}
