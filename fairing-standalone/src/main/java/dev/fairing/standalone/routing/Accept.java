package dev.fairing.standalone.routing;

import dev.fairing.core.routing.HeaderCache;
import dev.fairing.core.routing.HeaderLists;
import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An Accept header, and the choice that it makes among offers (Jakarta REST 3.8, RFC 9110 12.5.1). */
public final class Accept {
    /**
     * A type that is both offered and accepted.
     *
     * @param score higher for a more exact type, then a higher q, then a higher qs, then fewer wildcards crossed
     */
    public record Match(MediaType type, int score) {}

    private record Range(MediaType type, int weight, MediaType asSent) {}

    private static final Accept ANYTHING =
            new Accept(List.of(new Range(MediaType.WILDCARD_TYPE, 1000, MediaType.WILDCARD_TYPE)));
    private static final HeaderCache<Accept> CACHE = new HeaderCache<>(HttpHeaders.ACCEPT, Accept::read);

    private final List<Range> ranges;

    private Accept(List<Range> ranges) {
        this.ranges = ranges;
    }

    /**
     * Reads the header. Without one, anything is acceptable.
     *
     * @throws BadRequestException if the header is malformed
     */
    public static Accept parse(@Nullable String header) {
        return header == null ? ANYTHING : CACHE.get(header);
    }

    private static Accept read(String header) {
        List<Range> ranges = new ArrayList<>();
        for (String element : HeaderLists.split(header)) {
            // HttpURLConnection sends a lone star.
            boolean star = element.equals("*") || element.startsWith("*;");
            MediaType type = MediaType.valueOf(star ? "*/" + element : element);
            ranges.add(new Range(
                    MediaTypes.withoutWeights(type),
                    MediaTypes.weight(type.getParameters().get("q")),
                    type));
        }
        ranges.sort(
                Comparator.<Range>comparingInt(r -> -r.weight).thenComparingInt(r -> -MediaTypes.specificity(r.type)));
        return ranges.isEmpty() ? ANYTHING : new Accept(List.copyOf(ranges));
    }

    /** The acceptable types with their weights, most wanted first. */
    public List<MediaType> types() {
        return ranges.stream()
                .filter(range -> range.weight > 0)
                .map(Range::asSent)
                .toList();
    }

    public @Nullable Match best(List<Offer> offers) {
        return best(offers, type -> true);
    }

    /** The best match whose type is usable. Of equals, the earlier offer wins. */
    public @Nullable Match best(List<Offer> offers, Predicate<MediaType> usable) {
        Match best = null;
        for (Offer offer : offers) {
            int offered = MediaTypes.specificity(offer.type());
            for (Range range : ranges) {
                if (range.weight == 0 || !range.type.isCompatible(offer.type())) {
                    continue;
                }
                int asked = MediaTypes.specificity(range.type);
                int score = Math.max(offered, asked) << 24
                        | range.weight << 13
                        | offer.weight() << 2
                        | (2 - Math.abs(offered - asked));
                if (best == null || score > best.score) {
                    // A client's parameters are not echoed: a charset of its choosing might not exist.
                    MediaType type = offered >= asked
                            ? offer.type()
                            : new MediaType(
                                    range.type.getType(),
                                    range.type.getSubtype(),
                                    offer.type().getParameters());
                    if (!overruled(range, type) && usable.test(type)) {
                        best = new Match(type, score);
                    }
                }
            }
        }
        return best;
    }

    /** A wildcard's weight does not count for a type that the client has named more exactly. */
    private boolean overruled(Range range, MediaType type) {
        int asked = MediaTypes.specificity(range.type);
        int exact = MediaTypes.specificity(type);
        if (asked < exact) {
            for (Range other : ranges) {
                int named = MediaTypes.specificity(other.type);
                if (named > asked && named <= exact && other.type.isCompatible(type)) {
                    return true;
                }
            }
        }
        return false;
    }
}
