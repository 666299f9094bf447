package dev.fairing.dropwizard.direct;

import com.codahale.metrics.Counter;
import com.codahale.metrics.Meter;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Timer;
import com.codahale.metrics.annotation.ResponseMeteredLevel;
import dev.fairing.dropwizard.lanes.Service;
import io.dropwizard.metrics.jetty12.ee10.InstrumentedEE10Handler;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Counts direct requests in the metrics of Jetty's {@link InstrumentedEE10Handler}, in its unit of whole milliseconds. */
final class JettyMetrics {
    private final MetricRegistry registry;
    private final String prefix;
    private final Timer requests;
    private final Timer dispatches;
    private final Counter activeRequests;
    private final Counter activeDispatches;
    private final Map<String, Timer> byMethod = new HashMap<>();
    private final Timer otherMethods;
    private final List<Meter> byClass;
    private final boolean byCode;
    private final Map<Integer, Meter> codes = new ConcurrentHashMap<>();

    JettyMetrics(Service service, InstrumentedEE10Handler handler) {
        registry = service.metrics();
        prefix = service.metricPrefix(handler);
        requests = registry.timer(name("requests"));
        dispatches = registry.timer(name("dispatches"));
        activeRequests = registry.counter(name("active-requests"));
        activeDispatches = registry.counter(name("active-dispatches"));
        for (String method : List.of("GET", "POST", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE", "CONNECT", "MOVE")) {
            byMethod.put(method, registry.timer(name(method.toLowerCase(Locale.ROOT) + "-requests")));
        }
        otherMethods = registry.timer(name("other-requests"));
        ResponseMeteredLevel level = service.settings().getResponseMeteredLevel();
        byClass = level == ResponseMeteredLevel.DETAILED
                ? List.of()
                : IntStream.rangeClosed(1, 5)
                        .mapToObj(digit -> registry.meter(name(digit + "xx-responses")))
                        .toList();
        byCode = level != ResponseMeteredLevel.COARSE;
    }

    private String name(String metric) {
        return MetricRegistry.name(prefix, metric);
    }

    /** As on Jetty, a request is not active while it waits for a thread. */
    void dispatchBegun() {
        activeRequests.inc();
        activeDispatches.inc();
    }

    void dispatchEnded() {
        activeDispatches.dec();
    }

    void noLongerActive() {
        activeRequests.dec();
    }

    void requestEnded(String method, int status, long dispatchNanos, long requestNanos) {
        if (status >= 100 && status / 100 <= byClass.size()) {
            byClass.get(status / 100 - 1).mark();
        }
        if (byCode) {
            codes.computeIfAbsent(status, code -> registry.meter(name(code + "-responses")))
                    .mark();
        }

        long millis = TimeUnit.NANOSECONDS.toMillis(requestNanos);
        dispatches.update(TimeUnit.NANOSECONDS.toMillis(dispatchNanos), TimeUnit.MILLISECONDS);
        requests.update(millis, TimeUnit.MILLISECONDS);
        byMethod.getOrDefault(method, otherMethods).update(millis, TimeUnit.MILLISECONDS);
    }
}
