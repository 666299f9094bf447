package dev.fairing.trial;

import dev.fairing.reports.Figures;
import dev.fairing.requests.Entry;
import dev.fairing.trial.profile.Cost;
import dev.fairing.trial.profile.Costs;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * What the reply cache would save on each costly read route of a log.
 *
 * @param estimates the costliest first
 * @param leftOut for each other costly route, by its method's name, why it should not or cannot be cached
 * @param doubts what this log in particular cannot tell
 */
public record CacheAdvice(List<Estimate> estimates, Map<String, String> leftOut, List<String> doubts) {
    /** A route is costly if it has this share of the CPU of the measured reads. */
    private static final double COSTLY = 0.02;

    private static final int MOST_ROUTES = 10;

    /** A hit still pays for these. */
    private static final Set<Cost> STILL_PAID = EnumSet.of(Cost.SERVER, Cost.LOGIN, Cost.LOGGING, Cost.TRACING);

    /**
     * One route.
     *
     * @param cpuMillis of a request on the connector
     * @param skipped the share of that which a hit saves
     * @param share of the CPU of the measured reads
     */
    record Estimate(CacheReplay.Reads reads, double cpuMillis, double skipped, double share) {
        String target() {
            return reads.route.target();
        }

        /** As a share of the route's CPU. */
        double saved(CacheReplay.Setting setting) {
            return reads.hitRate(setting) * skipped;
        }
    }

    /** @param objections is given some requests of each route, and says which routes' replies the cache would not or should not keep */
    static CacheAdvice of(
            CacheReplay replay,
            Speeds speeds,
            Function<Map<String, Collection<Entry>>, Map<String, String>> objections) {
        List<Estimate> measured = replay.reads.values().stream()
                .flatMap(reads -> estimate(reads, speeds).stream())
                .toList();
        double total = measured.stream().mapToDouble(Estimate::share).sum();
        List<Estimate> costly = measured.stream()
                .map(each -> new Estimate(each.reads, each.cpuMillis, each.skipped, each.share / total))
                .filter(each -> each.share >= COSTLY)
                .sorted(Comparator.comparingDouble(Estimate::share).reversed())
                .limit(MOST_ROUTES)
                .toList();

        Map<String, String> leftOut = new TreeMap<>();
        Map<String, Collection<Entry>> samples = new LinkedHashMap<>();
        for (Estimate each : costly) {
            if (each.reads.route.method().equals("*")) {
                leftOut.put(
                        each.target(),
                        "it is a locator, and the trial cannot tell which method of its sub-resource answers");
            } else if (!each.reads.route.method().equals("GET") || each.reads.samples.isEmpty()) {
                leftOut.put(each.target(), "the log has no GET to it that got a 200");
            } else if (each.reads.route.lane().equals("jersey")) {
                leftOut.put(each.target(), "it is on the jersey lane");
            } else {
                samples.put(each.target(), each.reads.samples.values());
            }
        }
        leftOut.putAll(objections.apply(samples));
        return new CacheAdvice(
                costly.stream()
                        .filter(each -> !leftOut.containsKey(each.target()))
                        .toList(),
                leftOut,
                doubtsOf(replay));
    }

    /** Its share is still the CPU of all its requests. It is empty if none of them was measured alone. */
    private static Optional<Estimate> estimate(CacheReplay.Reads reads, Speeds speeds) {
        double requests = 0;
        double millis = 0;
        double skipped = 0;
        for (Map.Entry<String, Long> name : reads.names.entrySet()) {
            double each = speeds.connectorMillisOf(name.getKey());
            if (each > 0 && Double.isFinite(each)) {
                Costs costs = speeds.remainders().get(name.getKey());
                double paid = costs == null
                        ? 0
                        : costs.ranked().stream()
                                .filter(item -> STILL_PAID.contains(item.cost()))
                                .mapToDouble(Costs.Item::share)
                                .sum();
                double count = name.getValue().doubleValue();
                requests += count;
                millis += count * each;
                skipped += count * each * (1 - paid);
            }
        }
        return requests == 0
                ? Optional.empty()
                : Optional.of(new Estimate(
                        reads, millis / requests, skipped / millis, (double) reads.count * millis / requests));
    }

    private static List<String> doubtsOf(CacheReplay replay) {
        List<String> doubts = new ArrayList<>();
        if (replay.withoutTime > 0) {
            doubts.add("Requests without a time that can be read were left out: "
                    + Figures.count((double) replay.withoutTime) + ".");
        }
        if (replay.reads.isEmpty()) {
            return doubts;
        }
        if (!replay.hasQueries) {
            doubts.add(
                    "This log records no queries, so requests that differ only in theirs count as hits. The estimates may be far too high.");
        }
        if (replay.clients.size() < 2) {
            doubts.add(
                    "This log shows only one client, as it does behind a proxy. If there were many, the estimates without shared are far too high.");
        }
        if (!replay.hasFractions) {
            doubts.add("This log's times are whole seconds, so the estimates for 1s are a little low.");
        }
        return doubts;
    }
}
