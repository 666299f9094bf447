package dev.fairing.dropwizard.metrics;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import dev.fairing.netty.workers.Workers;
import io.dropwizard.metrics.jetty12.InstrumentedQueuedThreadPool;
import java.util.Objects;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * Makes the gauges of Jetty's thread pool show the workers of Fairing's connectors too, which run the requests that the
 * pool would have run. Each ratio is that of the busiest, so an alert fires when any of them is full.
 */
public final class PoolGauges {
    private final MetricRegistry registry;
    private final String prefix;

    private PoolGauges(MetricRegistry registry, String prefix) {
        this.registry = registry;
        this.prefix = prefix;
    }

    /** For a pool that has started. It removes the gauges when it stops. */
    public static void include(
            MetricRegistry registry, InstrumentedQueuedThreadPool pool, Workers workers, int maxQueued) {
        String start = Objects.requireNonNullElse(pool.getPrefix(), QueuedThreadPool.class.getName());
        PoolGauges gauges = new PoolGauges(registry, MetricRegistry.name(start, pool.getName()));
        // Short requests share a worker here. Jetty would give each a thread, and queue only those past the limit.
        IntSupplier demand = () -> workers.busy() + workers.queued();
        IntSupplier busy = () -> Math.min(demand.getAsInt(), workers.limit());
        IntSupplier waiting = workers::waiting;
        IntSupplier size = () -> Math.max(pool.getMinThreads(), Math.max(workers.threads(), busy.getAsInt()));
        gauges.combine("size", pools -> Math.max(pools.intValue(), size.getAsInt()));
        gauges.combine("jobs", pools -> pools.intValue() + waiting.getAsInt());
        gauges.combine("utilization", pools -> higher(pools, busy.getAsInt(), size.getAsInt()));
        gauges.combine("utilization-max", pools -> higher(pools, busy.getAsInt(), workers.limit()));
        gauges.combine("jobs-queue-utilization", pools -> higher(pools, waiting.getAsInt(), maxQueued));
    }

    private static double higher(Number ratio, int used, int capacity) {
        double own = Math.min(1, (double) used / Math.max(1, capacity));
        // This way round, a ratio that is not a number loses.
        return ratio.doubleValue() > own ? ratio.doubleValue() : own;
    }

    private void combine(String gauge, UnaryOperator<Number> withWorkers) {
        String name = MetricRegistry.name(prefix, gauge);
        if (registry.getMetrics().get(name) instanceof Gauge<?> before) {
            registry.remove(name);
            registry.registerGauge(name, () -> withWorkers.apply((Number) before.getValue()));
        }
    }
}
