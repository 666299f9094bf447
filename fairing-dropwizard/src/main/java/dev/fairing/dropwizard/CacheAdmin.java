package dev.fairing.dropwizard;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.cache.routes.RouteFigures;
import io.dropwizard.servlets.tasks.Task;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** What an operator has of the reply cache: the admin task that drops replies, and the metrics. */
final class CacheAdmin extends Task {
    private final CachedRoutes cache;

    CacheAdmin(CachedRoutes cache) {
        super(CachedRoutes.DROP_TASK);
        this.cache = cache;
    }

    @Override
    public void execute(Map<String, List<String>> parameters, PrintWriter output) {
        output.println(cache.dropAsAsked(parameters));
    }

    /** Once Jersey has started. A full stop stands for the # of a route's name, which some reporters cannot send. */
    void addMetricsTo(MetricRegistry metrics) {
        for (RouteFigures route : cache.figures()) {
            String name = "fairing.cache." + route.name().replace('#', '.');
            metrics.register(name + ".hits", counter(route::hits));
            metrics.register(name + ".misses", counter(route::misses));
            metrics.registerGauge(name + ".bytes", route::bytes);
        }
    }

    private static Counter counter(LongSupplier count) {
        return new Counter() {
            @Override
            public long getCount() {
                return count.getAsLong();
            }
        };
    }
}
