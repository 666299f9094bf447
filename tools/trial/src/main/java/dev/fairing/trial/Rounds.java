package dev.fairing.trial;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The slices of one copy, one for each round in each list.
 *
 * @param paced the mix at a fixed rate, which is the same for both copies
 * @param alone by name, the requests of that name alone and flat out
 */
public record Rounds(List<Slice> flatOut, List<Slice> paced, Map<String, List<Slice>> alone) {
    Rounds() {
        this(new ArrayList<>(), new ArrayList<>(), new HashMap<>());
    }

    public Stream<Slice> all() {
        return Stream.concat(Stream.of(flatOut, paced), alone.values().stream()).flatMap(List::stream);
    }
}
