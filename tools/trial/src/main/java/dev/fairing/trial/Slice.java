package dev.fairing.trial;

import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Times;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A few seconds of load on one copy, and the CPU that the copy spent in them. */
public record Slice(Measurement measured, double cpuSeconds, double generatorBusy) {
    private double replies() {
        return (double) measured.serviceMillis().count();
    }

    public double cpuMillisEach() {
        return 1e3 * cpuSeconds / replies();
    }

    public double throughput() {
        return measured.perSecond(replies());
    }

    /** NaN if no request of the name was sent. A mix with one name has no entries. */
    public double p99Millis(@Nullable String name) {
        Stream<Times> times = name == null || measured.entries().isEmpty()
                ? Stream.of(measured.latencyMillis())
                : measured.entries().stream()
                        .filter(entry -> entry.name().equals(name))
                        .map(Measurement.Entry::latencyMillis);
        return times.filter(each -> each.count() > 0)
                .mapToDouble(Times::p99)
                .findFirst()
                .orElse(Double.NaN);
    }
}
