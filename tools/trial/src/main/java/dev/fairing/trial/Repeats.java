package dev.fairing.trial;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.requests.Entry;
import dev.fairing.requests.Request;
import dev.fairing.requests.client.Client;
import dev.fairing.requests.client.Reply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Repeats requests, to find the routes whose replies the reply cache would not keep, or should not. */
final class Repeats {
    /** Long enough for a time in whole seconds to change. */
    private static final long PAUSE_MILLIS = 1_050;

    private static final int MAX_CACHED_BYTES = 1 << 20;

    /** A reply that is one of a few, chosen at random, can be the same several times in a row. */
    private static final int ASKS = 6;

    private record Asked(String route, Request request, Reply first) {}

    private Repeats() {}

    /** Takes some requests of each route, and gives the objection to each route that has one. */
    static Map<String, String> objections(Client server, Map<String, Collection<Entry>> samples) {
        List<Asked> asked = new ArrayList<>();
        samples.forEach((route, entries) -> entries.forEach(entry -> {
            Request request = server.requestOf(entry, new SplittableRandom(1));
            asked.add(new Asked(route, request, server.send(request, false)));
        }));
        new CompletableFuture<Void>()
                .completeOnTimeout(null, PAUSE_MILLIS, MILLISECONDS)
                .join();

        Map<String, String> objections = new HashMap<>();
        Set<String> answered = new HashSet<>();
        for (Asked each : asked) {
            if (each.first.status() == 200 && each.first.failure() == null) {
                answered.add(each.route);
                objections.computeIfAbsent(each.route, unused -> objectionTo(each, server));
            }
        }
        samples.keySet().stream()
                .filter(route -> !answered.contains(route))
                .forEach(route -> objections.put(route, "it gave no whole 200 in the trial"));
        return objections;
    }

    private static @Nullable String objectionTo(Asked asked, Client server) {
        Reply first = asked.first;
        if (!first.header("set-cookie").isEmpty()) {
            return "it sets a cookie";
        } else if (first.header("cache-control")
                .toString()
                .toLowerCase(Locale.ROOT)
                .contains("no-store")) {
            return "its Cache-Control is no-store";
        } else if (first.body().length() > MAX_CACHED_BYTES) {
            return "its reply is larger than 1 MiB";
        }
        boolean same = Stream.generate(() -> server.send(asked.request, false))
                .limit(ASKS - 1)
                .allMatch(again -> again.status() == 200
                        && Arrays.equals(again.body().bytes(), first.body().bytes()));
        return same ? null : "its replies vary between identical requests";
    }
}
