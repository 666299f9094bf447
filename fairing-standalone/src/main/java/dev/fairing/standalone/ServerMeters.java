package dev.fairing.standalone;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.cache.routes.RouteFigures;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.netty.accesslog.AccessLog;
import dev.fairing.netty.workers.Workers;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The server's metrics. Micrometer takes a quarter of a second to load, so that happens in the background a second after
 * the start, or when the metrics are first asked for. Requests that end before then are noted, and timed afterwards.
 */
final class ServerMeters implements ExchangeListener {
    /** Far more than a server that has just started answers in that second. Past it, the request waits for Micrometer. */
    private static final int MAX_EARLY = 100_000;

    private record Early(@Nullable RouteName route, int status, long nanos) {}

    private final @Nullable PrometheusMeterRegistry given;
    private final boolean withAdminPort;
    private final Workers workers;
    private final List<RouteFigures> cached;
    private final @Nullable AccessLog log;
    /** Its own lock, which no one holds while classes load. */
    private final List<Early> early = new ArrayList<>();

    private volatile @Nullable RequestTimers timers;
    private @Nullable PrometheusMeterRegistry registry;
    private @Nullable JvmGcMetrics collections;
    private boolean closed;

    ServerMeters(ServerBuilder settings, Workers workers, @Nullable AccessLog log, CachedRoutes cache) {
        this.cached = cache.figures();
        this.given = settings.metrics;
        this.withAdminPort = settings.admin;
        this.workers = workers;
        this.log = log;
        if (given != null) {
            // The application may read its own registry at any time.
            registry();
        }
    }

    void loadSoon() {
        CompletableFuture.delayedExecutor(1, SECONDS, HeadStart::inBackground).execute(this::loadUnlessClosed);
    }

    private synchronized void loadUnlessClosed() {
        if (!closed) {
            registry();
        }
    }

    synchronized PrometheusMeterRegistry registry() {
        if (registry == null) {
            PrometheusMeterRegistry made =
                    given != null ? given : new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            if (withAdminPort && !closed) {
                addGauges(made);
            }
            RequestTimers ready = new RequestTimers(made);
            List<Early> noted;
            synchronized (early) {
                timers = ready;
                noted = List.copyOf(early);
                early.clear();
            }
            noted.forEach(each -> ready.record(each.route, each.status, each.nanos));
            registry = made;
        }
        return registry;
    }

    private void addGauges(MeterRegistry to) {
        Gauge.builder("fairing.workers.busy", workers::busy)
                .description("Requests that hold a worker")
                .register(to);
        Gauge.builder("fairing.workers.queued", workers::queued)
                .description("Requests that wait for a worker")
                .register(to);
        if (log != null) {
            FunctionCounter.builder("fairing.access.log.dropped", log, AccessLog::droppedLines)
                    .description("Lines that the access log has lost")
                    .register(to);
        }
        for (RouteFigures route : cached) {
            FunctionCounter.builder("fairing.cache.hits", route, RouteFigures::hits)
                    .tag("target", route.name())
                    .description("Requests that a stored reply has answered")
                    .register(to);
            FunctionCounter.builder("fairing.cache.misses", route, RouteFigures::misses)
                    .tag("target", route.name())
                    .description("Requests to a cached route for which its method has run")
                    .register(to);
            Gauge.builder("fairing.cache.bytes", route::bytes)
                    .tag("target", route.name())
                    .description("The memory that a route's stored replies hold")
                    .register(to);
        }
        collections = new JvmGcMetrics();
        List.of(collections, new JvmMemoryMetrics(), new JvmThreadMetrics(), new ProcessorMetrics())
                .forEach(binder -> binder.bindTo(to));
    }

    @Override
    public void onFinished(FinishedExchange exchange) {
        if (timers == null) {
            synchronized (early) {
                if (timers == null && early.size() < MAX_EARLY) {
                    early.add(new Early(exchange.route(), exchange.status(), exchange.durationNanos()));
                    return;
                }
            }
            if (timers == null) {
                registry();
            }
        }
        requireNonNull(timers).record(exchange.route(), exchange.status(), exchange.durationNanos());
    }

    synchronized void close() {
        closed = true;
        if (collections != null) {
            collections.close();
        }
    }
}
