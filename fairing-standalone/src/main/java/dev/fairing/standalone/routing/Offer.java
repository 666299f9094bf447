package dev.fairing.standalone.routing;

import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

/**
 * A media type that the server can produce.
 *
 * @param type the type as a reply would state it, without {@code qs}
 * @param weight its {@code qs}, in thousandths
 */
public record Offer(MediaType type, int weight) {
    /**
     * Makes an offer of each type.
     *
     * @throws IllegalArgumentException if a {@code qs} is not a number from 0 to 1
     */
    public static List<Offer> all(List<MediaType> types) {
        return types.stream()
                .map(type -> new Offer(
                        MediaTypes.withoutWeights(type),
                        MediaTypes.weight(type.getParameters().get("qs"))))
                .toList();
    }
}
