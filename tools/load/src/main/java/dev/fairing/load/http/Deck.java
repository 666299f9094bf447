package dev.fairing.load.http;

import dev.fairing.load.generator.Shot;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Entry;
import dev.fairing.requests.Mix;
import dev.fairing.requests.client.Client;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws the requests of a mix at random, by weight. Any thread may use it. */
final class Deck {
    /** Each name has a histogram on each thread. */
    private static final int MAX_NAMES = 200;

    /** Empty if the mix has one name alone. */
    final List<String> names;

    private final List<Supplier<Prepared>> requests = new ArrayList<>();
    /** The sum of the weights up to and with each request. */
    private final double[] bounds;

    Deck(Mix mix, Client client) {
        List<String> all = mix.names();
        names = all.size() == 1
                ? List.of()
                : all.size() <= MAX_NAMES
                        ? all
                        : Stream.concat(all.stream().limit(MAX_NAMES), Stream.of("other"))
                                .toList();
        for (Entry entry : mix.entries()) {
            int index = names.contains(entry.name()) ? names.indexOf(entry.name()) : Math.max(0, names.size() - 1);
            Prepared.Label label =
                    new Prepared.Label(index, mix.entries().size() > 1 ? " from " + entry.name() : "", entry.check());
            Supplier<Prepared> drawn =
                    () -> new Prepared(client.requestOf(entry, ThreadLocalRandom.current()), client.url(), label);
            // One that varies is made once too, so that a mistake in it is known before the run.
            Prepared first = drawn.get();
            requests.add(entry.varies() ? drawn : first.forReuse());
        }
        bounds = mix.entries().stream().mapToDouble(Entry::weight).toArray();
        Arrays.parallelPrefix(bounds, Double::sum);
    }

    /** Returns null, and fails the shot, if the values that were drawn make no valid request. */
    @Nullable
    Prepared draw(Shot shot, Executor loop) {
        int found = Arrays.binarySearch(bounds, ThreadLocalRandom.current().nextDouble(bounds[bounds.length - 1]));
        try {
            Prepared request = requests.get(found < 0 ? -found - 1 : found + 1).get();
            shot.drawn(request.label.index());
            return request;
        } catch (ToolException e) {
            loop.execute(() -> shot.failed(String.valueOf(e.getMessage())));
            return null;
        }
    }
}
