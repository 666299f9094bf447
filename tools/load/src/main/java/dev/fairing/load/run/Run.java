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

    /** The server's CPU for each reply, in milliseconds. NaN if the server was not sampled, or never replied. */
    public double cpuMillisEach() {
        double replies =
                measurement.perSecond((double) measurement.serviceMillis().count());
        return replies > 0 ? 1e3 * Sample.mean(samples, Gauge.SERVER_CORES) / replies : Double.NaN;
    }

    public Run with(Search done) {
        return new Run(
                formatVersion, url, protocol, pace, measurement, samples, verdict, warnings, missed, profile, done);
    }
}
