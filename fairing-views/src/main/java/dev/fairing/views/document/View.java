package dev.fairing.views.document;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A document and its named projections. */
public record View(Packed whole, Map<String, Packed> projections) {
    /** Throws a {@link ViewFailure} if it is not valid JSON. */
    public static View of(byte[] given, Map<String, Fields> named) {
        byte[] json = Inputs.json(given);
        Map<String, Packed> projections = new HashMap<>();
        named.forEach((name, fields) -> projections.put(name, new Packed(fields.project(json))));
        return new View(new Packed(json), Map.copyOf(projections));
    }

    /** The whole document for no name, and null for an unknown one. */
    public @Nullable Packed named(@Nullable String projection) {
        return projection == null ? whole : projections.get(projection);
    }

    public long weight() {
        return whole.weight
                + projections.values().stream()
                        .mapToLong(projection -> projection.weight)
                        .sum();
    }
}
