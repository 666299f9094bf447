package dev.fairing.load.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;

/**
 * What the generator saw of the requests that were scheduled in its window. docs/load.md defines each field, since
 * their names are those of a saved run.
 */
public record Measurement(
        String startedAt,
        double elapsedSeconds,
        boolean interrupted,
        long scheduled,
        long ok,
        long failed,
        Failures failures,
        long backlog,
        double achievedRate,
        Times latencyMillis,
        Times serviceMillis,
        Times sendLagMillis,
        Times connectionWaitMillis,
        double p99IntegralMillis,
        Map<String, Long> statuses,
        Map<String, Long> causes,
        Map<String, Long> connectFailures,
        Map<String, Long> codings,
        long bodyBytes,
        long bytesSent,
        long bytesReceived,
        List<Percentile> percentiles,
        List<Second> seconds,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Entry> entries) {

    /** The requests of one name in a mix. */
    public record Entry(String name, long ok, long failed, Times latencyMillis) {}

    public record Failures(long error, long timeout, long unfinished, long unsent) {}

    public record Percentile(double percent, double millis) {}

    /** The requests that ended between the end of the last such interval and {@code end}. */
    public record Second(
            double end,
            double length,
            long ok,
            long failed,
            long wireBytes,
            Map<String, Long> statuses,
            Times latencyMillis) {}

    public double failedShare() {
        return scheduled == 0 ? 0 : (double) failed / scheduled;
    }

    /** Whether the queue for connections had grown by the end, as it would have gone on doing. */
    public boolean fellBehind() {
        return backlog + failures.unsent > Math.max(1, 0.01 * scheduled);
    }

    public double perSecond(double amount) {
        return elapsedSeconds == 0 ? 0 : amount / elapsedSeconds;
    }
}
