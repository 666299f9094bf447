package dev.fairing.standalone;

import dev.fairing.netty.accesslog.AccessLog;
import dev.fairing.netty.workers.Workers;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The meters of the JVM, the workers and the access log. */
final class ServerMeters {
    private ServerMeters() {}

    /** Returns what undoes it. */
    static Runnable bind(MeterRegistry registry, Workers workers, @Nullable AccessLog log) {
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
        JvmGcMetrics collections = new JvmGcMetrics();
        List.of(collections, new JvmMemoryMetrics(), new JvmThreadMetrics(), new ProcessorMetrics())
                .forEach(binder -> binder.bindTo(registry));
        return collections::close;
    }
}
