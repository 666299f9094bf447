package dev.fairing.load.probe;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.load.run.Sample;
import dev.fairing.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** Reads the probes about once a second through the measured window, on a thread of its own, as a probe may be slow. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Sampler implements AutoCloseable {
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("sampler", true));
    private final List<Probe> probes;
    private final List<Sample> samples = Collections.synchronizedList(new ArrayList<>());
    private final CompletableFuture<Void> complete = new CompletableFuture<>();
    private volatile @Nullable String problem;

    /** Where two probes have the same gauge, the first counts. Each is read once here, to load its code before the run. */
    public Sampler(List<Probe> probes) {
        this.probes = probes;
        readAll();
    }

    public void start(long windowStart, long windowEnd) {
        long turns = Math.max(1, Math.round((double) (windowEnd - windowStart) / 1e9));
        turn(0, turns, windowStart, (windowEnd - windowStart) / turns);
    }

    private void turn(long number, long last, long start, long step) {
        Runnable task = () -> {
            long late = System.nanoTime() - start;
            Map<String, Double> gauges = readAll();
            if (number > 0) {
                samples.add(new Sample(Math.rint((double) late / 1e6) / 1e3, gauges));
            }
            if (number >= last) {
                complete.complete(null);
            } else {
                // After a slow probe, turns are skipped, since rates over a moment would be noise.
                turn(
                        Math.min(last, Math.max(number + 1, (System.nanoTime() - start + step / 2) / step + 1)),
                        last,
                        start,
                        step);
            }
        };
        thread.schedule(task, start + number * step - System.nanoTime(), NANOSECONDS);
    }

    private Map<String, Double> readAll() {
        Map<String, Double> gauges = new TreeMap<>();
        for (Probe probe : probes) {
            try {
                probe.read((gauge, value) -> {
                    if (Double.isFinite(value)) {
                        gauges.putIfAbsent(gauge.key(), Math.rint(value * 1e4) / 1e4);
                    }
                });
            } catch (RuntimeException e) {
                problem = "Some samples are missing. " + e.getMessage() + ".";
            }
        }
        return gauges;
    }

    /** Waits for the last sample, unless the window was cut short. */
    public List<Sample> finish(boolean interrupted) {
        complete.completeOnTimeout(null, interrupted ? 0 : 5, SECONDS).join();
        return List.copyOf(samples);
    }

    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
