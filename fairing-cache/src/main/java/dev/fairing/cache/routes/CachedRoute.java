package dev.fairing.cache.routes;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.cache.rules.MethodInputs;
import dev.fairing.cache.rules.Rule;
import dev.fairing.core.engine.Call;
import dev.fairing.core.reflection.Names;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.ext.WriterInterceptor;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The cache of one resource method. Any thread that may block can use it. */
public final class CachedRoute {
    private static final Logger LOG = LoggerFactory.getLogger(CachedRoute.class);

    // A request waits for another's call twice as long as the last call took, within these limits.
    private static final long MIN_PATIENCE = SECONDS.toNanos(2);
    private static final long MAX_PATIENCE = SECONDS.toNanos(10);

    /** Only the method knows what to make of these. */
    private static final List<String> FOR_THE_METHOD =
            List.of(HttpHeaders.IF_MATCH, HttpHeaders.IF_UNMODIFIED_SINCE, "Range");

    final String name;
    final Rule rule;
    final Keys keys;
    final MethodInputs inputs;
    final RouteReplies replies;
    final LongAdder hits = new LongAdder();
    final LongAdder misses = new LongAdder();

    private final CachedRoutes all;
    private final CachedClass owner;

    private final Map<Key, Flight> flights = new ConcurrentHashMap<>();
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();

    private volatile long patienceNanos = MIN_PATIENCE;
    private volatile boolean off;
    private volatile @Nullable Class<?> checkedResource;
    private volatile @Nullable String whyNotKept;

    CachedRoute(
            CachedRoutes all,
            CachedClass owner,
            String name,
            Rule rule,
            MethodInputs inputs,
            List<MediaType> produces) {
        this.all = all;
        this.owner = owner;
        this.name = name;
        this.rule = rule;
        this.inputs = inputs;
        this.replies = new RouteReplies(all.store());
        this.keys = new Keys(this, rule.shared(), inputs, produces);
    }

    /**
     * Stops the start, since the method cannot be cached. Once the service runs, it turns this route's cache off instead.
     *
     * @param remedy a sentence without its full stop
     */
    public void refuse(String reason, String remedy) {
        if (!all.addProblem(name + ": " + reason + ". " + remedy + ".")) {
            turnOff(reason);
        }
    }

    public void refuseInterceptor(WriterInterceptor interceptor) {
        refuse(
                "the writer interceptor " + Names.of(interceptor.getClass()) + " could not run for a stored reply",
                "Bind it to other methods, or do not cache this one");
    }

    /** A framework may make the resource, so a proxy can show as late as the first request. */
    void checkResource(Class<?> actual) {
        if (rule.shared() && actual != checkedResource) {
            if (inputs.isInterceptedIn(actual)) {
                refuse(
                        "it is shared, but a proxy stands before it, which may check who calls",
                        "Cache it without shared");
            }
            checkedResource = actual;
        }
    }

    /** Lets the method answer every request from now on. */
    public void turnOff(String reason) {
        off = true;
        replies.clear();
        notKept(reason);
    }

    /**
     * Looks a request up, after its filters have run and its arguments are bound.
     *
     * @return whether a stored reply has become the call's result. If not, the caller runs the method
     */
    public boolean answers(Call call, RequestFacts facts) {
        checkResource(call.resource().getClass());
        ContainerRequestContext request = call.session().requestContext();
        boolean isGet = call.exchange().method().equals(HttpMethod.GET);
        if (off || !(isGet || call.exchange().method().equals(HttpMethod.HEAD)) || isForTheMethod(request, facts)) {
            misses.increment();
            return false;
        }
        int version = keys.version();
        Lookup lookup = new Lookup(keys.of(request, facts), all.clock.getAsLong(), facts.startNanos());
        boolean keeps = isGet && owner.isUnchangedSince(lookup.startNanos());
        StoredReply found = ifCurrent(replies.get(lookup.key()), lookup);
        Flight own = null;
        if (found == null) {
            Flight offered = keeps ? new Flight(lookup, patienceNanos) : null;
            Flight running =
                    flights.compute(lookup.key(), (key, other) -> isWorthWaitingFor(other, lookup) ? other : offered);
            if (running != null && !running.equals(offered)) {
                found = await(running, lookup, request, facts);
            } else {
                own = offered;
                // Another call may have ended since the first look.
                found = ifCurrent(replies.get(lookup.key()), lookup);
            }
        }
        if (found == null) {
            misses.increment();
            new Miss(this, call, facts, lookup, version, keeps, own).begin();
            return false;
        }
        land(own, found);
        new Hit(this, call, facts, found).answer();
        return true;
    }

    private static boolean isForTheMethod(ContainerRequestContext request, RequestFacts facts) {
        for (String header : FOR_THE_METHOD) {
            if (request.getHeaderString(header) != null) {
                return true;
            }
        }
        return facts.hasBody();
    }

    private boolean isWorthWaitingFor(@Nullable Flight flight, Lookup waiting) {
        return flight != null && !flight.isOverdue() && isCurrent(flight.lookup, waiting);
    }

    private @Nullable StoredReply await(
            Flight flight, Lookup lookup, ContainerRequestContext request, RequestFacts facts) {
        StoredReply reply = ifCurrent(flight.await(), lookup);
        // That reply's Vary may have shown that the two requests differ.
        return reply != null && reply.madeFor.key().equals(keys.of(request, facts)) ? reply : null;
    }

    private @Nullable StoredReply ifCurrent(@Nullable StoredReply reply, Lookup now) {
        return reply != null && isCurrent(reply.madeFor, now) ? reply : null;
    }

    private boolean isCurrent(Lookup earlier, Lookup now) {
        return now.time() - earlier.time() < rule.life().toNanos() && owner.isUnchangedSince(earlier.startNanos());
    }

    void keep(StoredReply reply) {
        long took = System.nanoTime() - reply.madeFor.startNanos();
        patienceNanos = Math.max(MIN_PATIENCE, Math.min(MAX_PATIENCE, 2 * took));
        if (!off && owner.isUnchangedSince(reply.madeFor.startNanos())) {
            replies.add(reply);
        }
    }

    /** Lets the requests that wait for a call go on. */
    void land(@Nullable Flight flight, @Nullable StoredReply reply) {
        if (flight != null) {
            flights.remove(flight.lookup.key(), flight);
            flight.land(reply);
        }
    }

    /** @param reason one of a few fixed texts, each of which is logged once */
    void notKept(String reason) {
        whyNotKept = reason;
        if (warnings.add(reason)) {
            LOG.warn(off ? "{} is not cached, as {}" : "A reply of {} was not kept, as {}", name, reason);
        }
    }

    @Nullable
    String whyNotKept() {
        return whyNotKept;
    }
}
