package dev.fairing.dropwizard.metrics;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Clock;
import com.codahale.metrics.ExponentialMovingAverages;
import com.codahale.metrics.ExponentiallyDecayingReservoir;
import com.codahale.metrics.Histogram;
import com.codahale.metrics.LockFreeExponentiallyDecayingReservoir;
import com.codahale.metrics.Meter;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Timer;
import io.dropwizard.metrics.jetty12.ee10.InstrumentedEE10Handler;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jetty.util.component.LifeCycle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@code @Timed} request updates seven timers, four of Jersey's and three of Jetty's. As Dropwizard makes them, each
 * update takes a lock and reads the clock three times. Before the first request, this gives each such timer the library's
 * own lock-free form of the same reservoir, and a {@link CoarseClock} to decay by.
 */
public final class RequestTimers implements LifeCycle.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(RequestTimers.class);

    /** The timers that Jersey's listener makes for each {@code @Timed} method, by what it adds to the method's name. */
    private static final List<String> OF_A_METHOD = List.of("", ".total", ".request.filtering", ".response.filtering");

    private final MetricRegistry registry;
    private final InstrumentedEE10Handler handler;
    private final String prefix;
    private Set<String> madeByApplication = Set.of();

    /**
     * For a server that is about to start.
     *
     * @param prefix the start of the names of the handler's metrics
     */
    public static void quicken(MetricRegistry registry, InstrumentedEE10Handler handler, String prefix) {
        handler.addEventListener(new RequestTimers(registry, handler, prefix));
    }

    private RequestTimers(MetricRegistry registry, InstrumentedEE10Handler handler, String prefix) {
        this.registry = registry;
        this.handler = handler;
        this.prefix = prefix;
    }

    /** The handler makes its timers when it starts, and it starts Jersey, which makes the others. */
    @Override
    public void lifeCycleStarting(LifeCycle event) {
        madeByApplication = registry.getTimers().keySet();
    }

    @Override
    public void lifeCycleStarted(LifeCycle event) {

        Map<String, Timer> made = new HashMap<>(registry.getTimers());
        made.keySet().removeAll(madeByApplication);
        CoarseClock clock = new CoarseClock();
        clock.follow(handler.getServer());
        try {
            for (String name : requestTimersAmong(made.keySet())) {
                refit(requireNonNull(made.get(name)), clock);
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.info("The request timers stay as they are, since this version of the metrics library is not known", e);
        }
    }

    private Set<String> requestTimersAmong(Set<String> names) {
        Set<String> found = new HashSet<>();
        for (String name : names) {
            List<String> ofMethod =
                    OF_A_METHOD.stream().map(suffix -> name + suffix).toList();
            if (names.containsAll(ofMethod)) {
                found.addAll(ofMethod);
            } else if (name.equals(prefix + ".dispatches")
                    || (name.startsWith(prefix + ".") && name.endsWith("requests"))) {
                found.add(name);
            }
        }
        return found;
    }

    /** The listener and the handler hold the timer already, so its parts are replaced and not the timer itself. */
    private static void refit(Timer timer, Clock clock) throws ReflectiveOperationException {
        Field histogram = field(Timer.class, "histogram");
        Field meter = field(Timer.class, "meter");
        Object reservoir = field(Histogram.class, "reservoir").get(histogram.get(timer));
        if (timer.getClass() == Timer.class
                && timer.getCount() == 0
                && reservoir.getClass() == ExponentiallyDecayingReservoir.class) {
            histogram.set(
                    timer,
                    new Histogram(LockFreeExponentiallyDecayingReservoir.builder()
                            .clock(clock)
                            .build()));
            meter.set(timer, new Meter(new ExponentialMovingAverages(clock)));
        }
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
