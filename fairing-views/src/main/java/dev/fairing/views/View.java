package dev.fairing.views;

import java.util.HashMap;
import java.util.Map;

/** A document and its named projections. */
record View(Packed whole, Map<String, Packed> projections) {
    /** @throws ViewException if it is not valid JSON */
    static View of(byte[] given, Map<String, Fields> named) {
        byte[] json = Inputs.json(given);
        Map<String, Packed> projections = new HashMap<>();
        named.forEach((name, fields) -> projections.put(name, new Packed(fields.project(json))));
        return new View(new Packed(json), Map.copyOf(projections));
    }

    long weight() {
        return whole.weight
                + projections.values().stream()
                        .mapToLong(projection -> projection.weight)
                        .sum();
    }
}
