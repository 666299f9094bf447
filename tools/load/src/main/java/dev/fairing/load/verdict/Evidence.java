package dev.fairing.load.verdict;

import static dev.fairing.reports.Figures.bitRate;
import static dev.fairing.reports.Figures.count;
import static dev.fairing.reports.Figures.number;
import static dev.fairing.reports.Figures.percent;

import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Measurement.Second;
import dev.fairing.load.run.Pace;
import dev.fairing.load.run.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * What a verdict is drawn from. A gauge that was not sampled is NaN, and so passes no test.
 *
 * @param linkBits the cap that the user has stated, or NaN
 * @param sameHost whether the server shares the generator's machine
 */
public record Evidence(
        Pace pace,
        Measurement measured,
        List<Sample> samples,
        double linkBits,
        boolean sameHost,
        boolean missedObjective) {
    /** Queues grow well before a resource is wholly used, and counters miss some of its use. */
    static final double FULL = 0.85;

    double mean(Gauge gauge) {
        return Sample.mean(samples, gauge);
    }

    boolean serverSampled() {
        return !Double.isNaN(mean(Gauge.SERVER_CORES));
    }

    double serverCpuShare() {
        return mean(Gauge.SERVER_CORES) / mean(underQuota() ? Gauge.SERVER_QUOTA_CORES : Gauge.SERVER_CORE_LIMIT);
    }

    /** Whether a container's quota, and not the number of cores, bounds the server's CPU. */
    boolean underQuota() {
        return mean(Gauge.SERVER_QUOTA_CORES) <= mean(Gauge.SERVER_CORE_LIMIT);
    }

    /** The CPU that the server spent on anything but compiling, in cores. */
    double servingCores() {
        double compiling = mean(Gauge.SERVER_JIT_CORES);
        return mean(Gauge.SERVER_CORES) - (compiling > 0 ? compiling : 0);
    }

    /** The tool's own traffic, in the busier direction. */
    double wireBits() {
        return 8 * measured.perSecond((double) Math.max(measured.bytesSent(), measured.bytesReceived()));
    }

    double bodyBytesEach() {
        return (double) measured.bodyBytes()
                / (double) Math.max(1, measured.serviceMillis().count());
    }

    boolean uncompressed() {
        return measured.codings().keySet().equals(Set.of("identity")) && bodyBytesEach() >= 2_000;
    }

    /** Failures that load can cause, unlike a wrong path or a bug. */
    long overloadFailures() {
        long otherStatuses = measured.statuses().entrySet().stream()
                .filter(status -> status.getKey().matches("4(?!08|29)..|50[01]|unknown_key|conflict|invalid|denied"))
                .mapToLong(Map.Entry::getValue)
                .sum();
        return measured.failed() - otherStatuses;
    }

    /** Whether something held the run back, so that there is a limit to look for. */
    boolean limited() {
        return pace.closedLoop()
                || missedObjective
                || measured.fellBehind()
                || (double) overloadFailures() > 0.01 * (double) measured.scheduled()
                || ((double) measured.connectionWaitMillis().count() > 0.1 * (double) measured.scheduled()
                        && measured.connectionWaitMillis().p50() > 100);
    }

    /** Whether the generator's own lateness is a large part of the latency that it reports. */
    boolean lagged(double leastMillis) {
        double lag = measured.sendLagMillis().p99();
        return lag > leastMillis && lag > measured.latencyMillis().p99() / 2;
    }

    /** On one core, the generator's compiler takes half the CPU of a loop that wants all of it. */
    boolean slowedByOwnCompiler() {
        return mean(Gauge.GENERATOR_JIT_CORES) >= 0.3 && mean(Gauge.GENERATOR_BUSY) >= 0.4;
    }

    /** The seconds of the window, without those after it in which late replies came in. */
    List<Second> window() {
        return measured.seconds().stream()
                .filter(second -> second.end() - second.length() < pace.durationSeconds() - 0.5)
                .toList();
    }

    /** Picks the seconds in which the generator was full. Replies then wait to be read, which no send lag shows. */
    Predicate<Second> generatorFull() {
        NavigableMap<Double, Sample> byEnd = new TreeMap<>();
        samples.forEach(sample -> byEnd.put(sample.second(), sample));
        return second -> {
            Map.Entry<Double, Sample> covering = byEnd.ceilingEntry(second.end() - second.length() / 2);
            return covering != null && Sample.mean(List.of(covering.getValue()), Gauge.GENERATOR_BUSY) >= FULL;
        };
    }

    String serverCpu() {
        double limit = mean(underQuota() ? Gauge.SERVER_QUOTA_CORES : Gauge.SERVER_CORE_LIMIT);
        return "the server used " + number(Math.rint(100 * mean(Gauge.SERVER_CORES)) / 100) + " of "
                + (underQuota() ? "its quota of " : "") + number(limit) + (limit == 1 ? " core" : " cores");
    }

    String throttling() {
        return "was stopped for the rest of " + percent(mean(Gauge.SERVER_THROTTLED)) + " of the quota's periods";
    }

    /** The figures that any verdict may end with, as far as they are known. */
    String overview() {
        List<String> parts = new ArrayList<>();
        if (serverSampled()) {
            parts.add(serverCpu());
        }
        if (mean(Gauge.WORKERS_LIMIT) > 0) {
            parts.add(count(mean(Gauge.WORKERS_BUSY)) + " of " + count(mean(Gauge.WORKERS_LIMIT))
                    + " workers were busy, with " + count(mean(Gauge.WORKERS_QUEUED)) + " requests queued");
        }
        if (mean(Gauge.GENERATOR_BUSY) >= 0) {
            parts.add("the generator was busy " + percent(mean(Gauge.GENERATOR_BUSY)) + " of the time");
        }
        parts.add("the wire carried " + bitRate(wireBits()));
        return String.join("; ", parts);
    }
}
