package dev.fairing.verify;

import dev.fairing.reports.Figures;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Request;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How much the comparisons prove. Two servers that refuse every request are alike, and nothing is known of them. Not thread-safe. */
final class Coverage {
    private static final int MAX_NAMES = 10_000;

    private static final class Route {
        @Nullable
        Request atWork;

        boolean shouldWork;
    }

    private final Map<String, Route> routes = new TreeMap<>();

    /** The statuses of the requests that should have worked, and did not. */
    private final Map<String, Long> failures = new TreeMap<>();

    private long shouldWork;
    private long turnedAway;

    private Route routeOf(Entry entry) {
        return routes.size() < MAX_NAMES
                ? routes.computeIfAbsent(entry.name(), unused -> new Route())
                : routes.getOrDefault(entry.name(), new Route());
    }

    void addUnsent(Entry entry) {
        routeOf(entry);
    }

    void add(Entry entry, Request request, int status) {
        Route route = routeOf(entry);
        boolean expected = entry.check().expectsSuccess();
        route.shouldWork |= expected;
        shouldWork += expected ? 1 : 0;
        if (entry.check().isAtWork(status)) {
            route.atWork = new Request(request.method(), request.target().split("\\?", 2)[0], List.of(), new byte[0]);
        } else if (expected) {
            failures.merge(status == 0 ? "no reply" : Integer.toString(status), 1L, Long::sum);
            turnedAway += status == 401 || status == 403 || status == 407 || status == 429 || status / 100 == 3 ? 1 : 0;
        }
    }

    /** @param unsent the routes of the source that gave no request */
    Verification.Routes toRoutes(long unsent) {
        return new Verification.Routes(
                routes.size() + unsent,
                routes.values().stream()
                        .flatMap(route -> Stream.ofNullable(route.atWork))
                        .toList(),
                routes.entrySet().stream()
                        .filter(route -> route.getValue().shouldWork && route.getValue().atWork == null)
                        .map(Map.Entry::getKey)
                        .toList());
    }

    /** Why the replies that were compared do not show the service at work. */
    Optional<String> doubt() {
        Verification.Routes all = toRoutes(0);
        if (!all.atWork().isEmpty() && all.onlyErrors().size() <= all.atWork().size() && 2 * turnedAway <= shouldWork) {
            return Optional.empty();
        }
        if (failures.isEmpty()) {
            return Optional.of("No request got a successful reply.");
        }
        return Optional.of(
                "Most requests that should succeed did not. Their statuses were " + Figures.counts(failures, 5) + ". "
                        + (turnedAway > 0
                                ? "If the service needs a login, give one with -H."
                                : "Check their paths, and that the service has the data that they ask for."));
    }
}
