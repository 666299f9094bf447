package dev.fairing.load.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one run, as it is saved.
 *
 * @param missed why the run failed; empty if it passed
 */
public record Run(
        int formatVersion,
        String url,
        String protocol,
        Pace pace,
        @JsonUnwrapped Measurement measurement,
        List<Sample> samples,
        Verdict verdict,
        List<String> warnings,
        List<String> missed,
        @Nullable Profile profile,
        @Nullable Search search) {
    public static final int FORMAT_VERSION = 1;

    public Run with(Search done) {
        return new Run(
                formatVersion, url, protocol, pace, measurement, samples, verdict, warnings, missed, profile, done);
    }
}
