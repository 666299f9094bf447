package dev.fairing.standalone.routing;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.NotAcceptableException;
import jakarta.ws.rs.NotAllowedException;
import jakarta.ws.rs.NotSupportedException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Step 3 of Jakarta REST 3.7.2: among the methods of one path, the one for a request's method and media types. */
public final class MethodTable<T extends Routable> implements Router.Target<T> {
    /**
     * The method for a request.
     *
     * @param type what the reply would best be, which may still be a wildcard
     */
    public record Choice<T>(T route, MediaType type) {}

    private record Candidate<T>(T route, List<MediaType> consumes, List<Offer> offers) {}

    private static final List<MediaType> ANYTHING = List.of(MediaType.WILDCARD_TYPE);

    private final Map<String, List<Candidate<T>>> byMethod = new HashMap<>();
    private final SortedSet<String> allowed = new TreeSet<>();
    private final T first;

    MethodTable(List<T> methods, BiConsumer<T, T> ambiguous) {
        first = methods.get(0);
        for (T method : methods) {
            Candidate<T> candidate = new Candidate<>(
                    method,
                    method.consumes().isEmpty() ? ANYTHING : method.consumes(),
                    Offer.all(method.produces().isEmpty() ? ANYTHING : method.produces()));
            List<Candidate<T>> rivals =
                    byMethod.computeIfAbsent(requireNonNull(method.httpMethod()), m -> new ArrayList<>());
            rivals.stream()
                    .filter(rival -> alike(rival, candidate))
                    .forEach(rival -> ambiguous.accept(rival.route, method));
            rivals.add(candidate);
        }
        if (byMethod.containsKey(HttpMethod.GET)) {
            byMethod.putIfAbsent(HttpMethod.HEAD, byMethod.get(HttpMethod.GET));
        }
        allowed.addAll(byMethod.keySet());
        allowed.add(HttpMethod.OPTIONS);
    }

    /** Whether a resource method takes this HTTP method. GET stands in for HEAD. */
    public boolean handles(String httpMethod) {
        return byMethod.containsKey(httpMethod);
    }

    /** The value of the Allow header. */
    public String allow() {
        return String.join(",", allowed);
    }

    /** Any of the methods, for the path that they share. */
    public T any() {
        return first;
    }

    /**
     * Chooses by the type that was sent, and then by the types that are accepted.
     *
     * @throws WebApplicationException with 405, 415 or 406, or with 400 for a malformed header
     */
    public Choice<T> select(String httpMethod, @Nullable String contentType, @Nullable String accept) {
        List<Candidate<T>> candidates = byMethod.get(httpMethod);
        if (candidates == null) {
            throw new NotAllowedException(Response.status(Response.Status.METHOD_NOT_ALLOWED)
                    .header(HttpHeaders.ALLOW, allow())
                    .build());
        }
        MediaType sent = MediaTypes.ofRequest(contentType);
        int bestFit = -1;
        for (Candidate<T> candidate : candidates) {
            bestFit = Math.max(bestFit, fit(candidate, sent));
        }
        if (bestFit < 0) {
            throw new NotSupportedException();
        }
        Accept acceptable = Accept.parse(accept);
        Choice<T> best = null;
        long bestScore = -1;
        for (Candidate<T> candidate : candidates) {
            int fit = fit(candidate, sent);
            Accept.Match match = fit < 0 ? null : acceptable.best(candidate.offers);
            if (match != null && ((long) fit << 32 | match.score()) > bestScore) {
                bestScore = (long) fit << 32 | match.score();
                best = new Choice<>(candidate.route, match.type());
            }
        }
        if (best == null) {
            throw new NotAcceptableException();
        }
        return best;
    }

    /** How exactly a method names the type that was sent, or -1 if it does not take it. No type is any type. */
    private static int fit(Candidate<?> candidate, @Nullable MediaType sent) {
        int fit = -1;
        for (MediaType consumed : candidate.consumes) {
            if (sent == null || consumed.isCompatible(sent)) {
                fit = Math.max(fit, MediaTypes.specificity(consumed));
            }
        }
        return fit;
    }

    private static boolean alike(Candidate<?> a, Candidate<?> b) {
        return !Collections.disjoint(a.consumes, b.consumes) && !Collections.disjoint(a.offers, b.offers);
    }
}
