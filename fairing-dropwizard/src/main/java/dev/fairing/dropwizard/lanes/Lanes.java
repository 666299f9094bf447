package dev.fairing.dropwizard.lanes;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Counter;
import com.codahale.metrics.MetricRegistry;
import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.core.engine.Engine;
import dev.fairing.dropwizard.jersey.Destination;
import dev.fairing.dropwizard.jersey.JerseyHost;
import dev.fairing.dropwizard.jersey.Obstacle;
import dev.fairing.dropwizard.jersey.Pins;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.eclipse.jetty.server.handler.gzip.GzipHandler;
import org.glassfish.jersey.server.ApplicationHandler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The engine, once Jersey has started and its routes are linked, and a count of the lanes that requests have taken. */
@SuppressWarnings("removal") // Dropwizard 5 compresses with GzipHandler.
public final class Lanes {
    private static final Logger LOG = LoggerFactory.getLogger(Lanes.class);
    private static final Object NO_ROUTE = new Object();

    /**
     * What serves the routes.
     *
     * @param gzip Jetty's handler, or null if gzip is off */
    public record Linked(
            JerseyHost host,
            Engine engine,
            ScheduledExecutorService scheduler,
            @Nullable GzipHandler gzip) {}

    private final Pins pins;
    private final Agents agents;
    private final CachedRoutes cache;
    private final Map<Object, Map<Lane, LongAdder>> counts = new ConcurrentHashMap<>();
    private final Counter refused = new Counter();
    private volatile boolean allMoved;
    private volatile @Nullable GzipHandler gzip;
    private volatile @Nullable Linked linked;
    private volatile List<Destination> destinations = List.of();
    private volatile List<Obstacle> obstacles = List.of(new Obstacle(
            "the application has replaced or disabled Jersey's servlet", "Leave Dropwizard's own servlet in place."));

    public Lanes(Pins pins, Agents agents, CachedRoutes cache) {
        this.pins = pins;
        this.cache = cache;
        this.agents = agents;
    }

    public Agents agents() {
        return agents;
    }

    public CachedRoutes cache() {
        return cache;
    }

    /** For a server that is about to start. */
    public void compressWith(@Nullable GzipHandler jettys) {
        gzip = jettys;
    }

    public void link(ApplicationHandler jersey) {
        unlink("Jersey is starting");
        try {
            JerseyHost host = JerseyHost.link(jersey, pins, agents.isTracing(), cache);
            destinations = host.destinations();
            obstacles = Stream.concat(agents.againstEngine().stream(), host.obstacles().stream())
                    .toList();
            if (obstacles.isEmpty()) {
                linked = new Linked(host, new Engine(host), host.scheduler(), gzip);
            }
        } catch (RuntimeException | LinkageError e) {
            obstacles = List.of(new Obstacle(
                    "this version of Jersey could not be linked", "Use the version of Jersey that Dropwizard brings."));
            LOG.warn("Fairing cannot link to this version of Jersey", e);
            return;
        }
        pins.requireAllUsed();
        cache.start();
    }

    /** Once the server has started. Only the engine can answer from the cache. */
    public void turnCacheOffUnlessLinked() {
        obstacles.stream()
                .findFirst()
                .ifPresent(first -> cache.turnOff("every route stays on Jersey: " + first.reason()));
    }

    public void unlink(String reason) {
        obstacles = List.of(new Obstacle(reason, "Wait until it has started."));
        linked = null;
        destinations = List.of();
        counts.clear();
    }

    /** Null while every route is on Jersey. */
    public @Nullable Linked linked() {
        return allMoved ? null : linked;
    }

    /** Why nothing is linked. It is empty if the engine is. */
    List<Obstacle> obstacles() {
        return allMoved && obstacles.isEmpty() ? List.of(Destination.MOVED) : obstacles;
    }

    List<Destination> destinations() {
        return destinations;
    }

    /** Moves every request to Jersey, or undoes all moves. */
    void moveAll(boolean toJersey) {
        allMoved = toJersey;
        destinations.forEach(destination -> destination.move(false));
    }

    boolean areAllMoved() {
        return allMoved;
    }

    /** Counts a request that got 503 or 429 before it had begun. */
    public void countRefused() {
        refused.inc();
    }

    /** Shows the counts of all routes together. */
    public void addMetricsTo(MetricRegistry metrics) {
        metrics.register("fairing.refused", refused);
        for (Lane lane : Lane.values()) {
            metrics.register("fairing.requests." + lane.label(), new Counter() {
                @Override
                public long getCount() {
                    return counts.values().stream()
                            .mapToLong(
                                    byLane -> requireNonNull(byLane.get(lane)).sum())
                            .sum();
                }
            });
        }
    }

    /** The destination is null for a request that leads to no method. */
    public void count(@Nullable Destination destination, Lane lane) {
        requireNonNull(countsOf(destination).get(lane)).increment();
    }

    long counted(@Nullable Destination destination, Lane lane) {
        return requireNonNull(countsOf(destination).get(lane)).sum();
    }

    private Map<Lane, LongAdder> countsOf(@Nullable Destination destination) {
        Object key = destination == null || destination.isImplicit() ? NO_ROUTE : destination;
        Map<Lane, LongAdder> known = counts.get(key);
        return known != null
                ? known
                : counts.computeIfAbsent(
                        key,
                        unused -> Map.of(
                                Lane.DIRECT,
                                new LongAdder(),
                                Lane.FILTERED,
                                new LongAdder(),
                                Lane.JERSEY,
                                new LongAdder()));
    }
}
