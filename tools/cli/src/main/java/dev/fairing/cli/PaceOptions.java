package dev.fairing.cli;

import dev.fairing.load.run.Pace;
import dev.fairing.reports.Figures;
import dev.fairing.reports.ToolException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How hard and how long to load. */
final class PaceOptions {
    static final int DEFAULT_THREADS =
            Math.max(1, Math.min(8, Runtime.getRuntime().availableProcessors() / 2));

    private static final int DAY = 86_400;

    @Option(
            names = "--rate",
            paramLabel = "N",
            converter = Quantities.Rate.class,
            description = "Requests a second, on a fixed schedule. Default: flat out, in a closed loop.")
    private @Nullable Double rate;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Quantities.Seconds.class,
            description = "How long to measure. Default: 10s.")
    private double duration = 10;

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            converter = Quantities.Seconds.class,
            description = "Unmeasured load before that. Default: none.")
    private double warmUp;

    @Option(names = "--connections", paramLabel = "N", description = "Connections to keep open. Default: 64.")
    private int connections = 64;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = Quantities.Seconds.class,
            description = "How long a request may wait for a connection, and again for its reply. Default: 10s.")
    private double timeout = 10;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Threads that send. Default: half the cores, at most 8.")
    private int threads = DEFAULT_THREADS;

    Pace pace() {
        return checked(rate, warmUp, duration, timeout, connections, threads);
    }

    static Pace checked(
            @Nullable Double rate, double warmUp, double duration, double timeout, int connections, int threads) {
        if (rate != null) {
            requireWithin("--rate", rate, 0.001, Pace.MAX_RATE, "");
        }
        requireWithin("--duration", duration, 0.01, DAY, " s");
        requireWithin("--warmup", warmUp, 0, DAY, " s");
        requireWithin("--timeout", timeout, 0.001, 3_600, " s");
        requireWithin("--connections", connections, 1, 60_000, "");
        requireWithin("--threads", threads, 1, 256, "");
        return new Pace(
                rate == null ? 0 : rate, warmUp, duration, timeout, connections, Math.min(threads, connections));
    }

    static void requireWithin(String option, double value, double least, double most, String unit) {
        if (value < least || value > most) {
            throw new ToolException(option + " is " + Figures.number(value) + unit + ". Give " + Figures.number(least)
                    + " to " + Figures.number(most) + unit + ".");
        }
    }
}
