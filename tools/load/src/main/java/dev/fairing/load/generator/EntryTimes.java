package dev.fairing.load.generator;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Times;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** The latency of each entry of a mix, over a whole run. One thread at a time owns it. */
final class EntryTimes {
    private final List<String> names;
    private final List<Histogram> latencies;
    private final long[] failures;

    EntryTimes(List<String> names) {
        this.names = names;
        this.latencies = names.stream().map(name -> histogram()).toList();
        this.failures = new long[names.size()];
    }

    /** Two digits, so that a mix of many entries needs little memory. */
    private static Histogram histogram() {
        Histogram nanos = new Histogram(SECONDS.toNanos(60), 2);
        nanos.setAutoResize(true);
        return nanos;
    }

    void ended(int entry, boolean ok, long latencyNanos) {
        if (!names.isEmpty()) {
            latencies.get(entry).recordValue(latencyNanos);
            failures[entry] += ok ? 0 : 1;
        }
    }

    void add(EntryTimes other) {
        for (int i = 0; i < names.size(); i++) {
            latencies.get(i).add(other.latencies.get(i));
            failures[i] += other.failures[i];
        }
    }

    List<Measurement.Entry> toList() {
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Measurement.Entry(
                        names.get(i),
                        latencies.get(i).getTotalCount() - failures[i],
                        failures[i],
                        Times.of(latencies.get(i))))
                .toList();
    }
}
