package dev.fairing.standalone;

import dev.fairing.core.exchange.RouteName;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A latency histogram for each route and status. No label holds a client's text, so their number is bounded. */
final class RequestTimers {
    private static final RouteName UNMATCHED = new RouteName("*", "unmatched");
    private static final Duration[] BUCKETS = LongStream.of(
                    100,
                    250,
                    500,
                    1_000,
                    2_500,
                    5_000,
                    10_000,
                    25_000,
                    50_000,
                    100_000,
                    250_000,
                    500_000,
                    1_000_000,
                    2_500_000,
                    5_000_000,
                    10_000_000,
                    30_000_000)
            .mapToObj(micros -> Duration.ofNanos(micros * 1000))
            .toArray(Duration[]::new);

    private record Labels(RouteName route, int status) {}

    private final MeterRegistry registry;
    private final Map<Labels, Timer> timers = new ConcurrentHashMap<>();

    RequestTimers(MeterRegistry registry) {
        this.registry = registry;
    }

    void record(@Nullable RouteName route, int status, long nanos) {
        Labels labels = new Labels(Objects.requireNonNullElse(route, UNMATCHED), status);
        Timer timer = timers.get(labels);
        if (timer == null) {
            timer = timers.computeIfAbsent(labels, this::register);
        }
        timer.record(nanos, TimeUnit.NANOSECONDS);
    }

    private Timer register(Labels labels) {
        return Timer.builder("http.server.requests")
                .description("From the first byte of a request to the last byte of its reply")
                .tags(
                        "method",
                        labels.route.method(),
                        "route",
                        labels.route.template(),
                        "status",
                        Integer.toString(labels.status))
                .serviceLevelObjectives(BUCKETS)
                .register(registry);
    }
}
