package dev.fairing.load.generator;

import dev.fairing.load.generator.Tally.Outcome;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Adds up the tallies of a run, and keeps a line for each second. */
final class Recording {
    private final Instant startedAt;
    private final Tally total = new Tally();
    private final List<Measurement.Second> seconds = new ArrayList<>();
    private double lastEnd;

    Recording(Instant startedAt) {
        this.startedAt = startedAt;
    }

    Measurement.Second add(Tally tally, double endSeconds) {
        double end = Math.max(lastEnd + 0.001, Math.rint(endSeconds * 1e3) / 1e3);
        Measurement.Second second = new Measurement.Second(
                end,
                Math.rint((end - lastEnd) * 1e3) / 1e3,
                tally.count(Outcome.OK),
                tally.failed(),
                Math.max(tally.bytesSent, tally.bytesReceived),
                tally.statuses.toMap(),
                Times.of(tally.latency));
        lastEnd = end;
        total.add(tally);
        seconds.add(second);
        return second;
    }

    Measurement finish(
            long scheduled, long backlog, double elapsedSeconds, boolean interrupted, List<Measurement.Entry> entries) {
        long ok = total.count(Outcome.OK);
        return new Measurement(
                startedAt.toString(),
                elapsedSeconds,
                interrupted,
                scheduled,
                ok,
                total.failed(),
                new Measurement.Failures(
                        total.count(Outcome.ERROR),
                        total.count(Outcome.TIMEOUT),
                        total.count(Outcome.UNFINISHED),
                        total.count(Outcome.UNSENT)),
                backlog,
                elapsedSeconds == 0 ? 0 : (double) ok / elapsedSeconds,
                Times.of(total.latency),
                Times.of(total.service),
                Times.of(total.sendLag),
                Times.of(total.connectionWait),
                seconds.stream()
                        .mapToDouble(second -> second.latencyMillis().p99())
                        .sum(),
                total.statuses.toMap(),
                total.causes.toMap(),
                total.connectFailures.toMap(),
                total.codings.toMap(),
                total.bodyBytes,
                total.bytesSent,
                total.bytesReceived,
                percentiles(),
                List.copyOf(seconds),
                entries);
    }

    /** Twenty points to each further nine, as far as the number of samples can show. */
    private List<Measurement.Percentile> percentiles() {
        List<Measurement.Percentile> curve = new ArrayList<>();
        for (int step = 0; Math.pow(10, step / 20.0) <= (double) total.latency.getTotalCount(); step++) {
            double percent = 100 - 100 / Math.pow(10, step / 20.0);
            curve.add(new Measurement.Percentile(percent, Times.at(total.latency, percent)));
        }
        return curve;
    }
}
