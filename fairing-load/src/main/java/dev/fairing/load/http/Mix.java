package dev.fairing.load.http;

import dev.fairing.load.address.Url;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Draws requests at random, by weight. Any thread may use it. */
final class Mix {
    private final List<Prepared> requests;
    /** The sum of the weights up to and with each request. */
    private final double[] bounds;

    Mix(List<Request> given, Url url) {
        requests = given.stream()
                .map(request -> new Prepared(request, url, given.size() > 1))
                .toList();
        bounds = given.stream().mapToDouble(Request::weight).toArray();
        Arrays.parallelPrefix(bounds, Double::sum);
    }

    Prepared draw() {
        int found = Arrays.binarySearch(bounds, ThreadLocalRandom.current().nextDouble(bounds[bounds.length - 1]));
        return requests.get(found < 0 ? -found - 1 : found + 1);
    }
}
