package dev.fairing.standalone;

import dev.fairing.netty.accesslog.AccessLog;
import dev.fairing.netty.workers.Workers;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The meters of the JVM, the workers and the access log. */
final class ServerMeters {
    private final PrometheusMeterRegistry registry;
    private final Workers workers;
    private final @Nullable AccessLog log;
    private @Nullable JvmGcMetrics collections;
    private boolean closed;

    ServerMeters(PrometheusMeterRegistry registry, Workers workers, @Nullable AccessLog log) {
        this.registry = registry;
        this.workers = workers;
        this.log = log;
    }

    /** These take a tenth of a second to load, so they wait until the first requests are served, or until they are asked for. A second call does nothing. */
    synchronized void register() {
        if (collections != null || closed) {
            return;
        }
        Gauge.builder("fairing.workers.busy", workers::busy)
                .description("Requests that hold a worker")
                .register(registry);
        Gauge.builder("fairing.workers.queued", workers::queued)
                .description("Requests that wait for a worker")
                .register(registry);
        if (log != null) {
            FunctionCounter.builder("fairing.access.log.dropped", log, AccessLog::droppedLines)
                    .description("Lines that the access log has lost")
                    .register(registry);
        }
        collections = new JvmGcMetrics();
        List.of(collections, new JvmMemoryMetrics(), new JvmThreadMetrics(), new ProcessorMetrics())
                .forEach(binder -> binder.bindTo(registry));
    }

    String scrape() {
        register();
        return registry.scrape();
    }

    synchronized void close() {
        closed = true;
        if (collections != null) {
            collections.close();
        }
    }
}
