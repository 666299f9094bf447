package dev.fairing.verify;

import dev.fairing.requests.Secrets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Counts findings by their kind, in bounded memory. Not thread-safe. */
final class Groups {
    private static final int MAX_GROUPS = 1_000;
    private static final int MAX_NAMES = 3;
    private static final int MAX_LENGTH = 300;

    private record Kind(String place, String what, String name) {}

    private static final class Tally {
        final Set<String> names = new LinkedHashSet<>();
        final Finding.Shown values;
        final String curl;
        long requests;

        Tally(Finding.Shown values, String curl) {
            this.values = values;
            this.curl = curl;
        }
    }

    private final Map<Kind, Tally> tallies = new LinkedHashMap<>();
    private boolean overflowed;

    /** @param acrossNames whether the same finding in requests of other names is of the same kind */
    void add(Finding finding, String name, boolean acrossNames, Supplier<String> curl) {
        Kind kind = new Kind(finding.generalPlace(), finding.what(), acrossNames ? "" : name);
        if (tallies.size() >= MAX_GROUPS && !tallies.containsKey(kind)) {
            overflowed = true;
            return;
        }
        Tally tally = tallies.computeIfAbsent(
                kind, unused -> new Tally(finding.values().get(), curl.get()));
        tally.requests++;
        if (tally.names.size() <= MAX_NAMES) {
            tally.names.add(name);
        }
    }

    boolean overflowed() {
        return overflowed;
    }

    /** The most frequent first. */
    List<Verification.Group> toList(Secrets secrets) {
        UnaryOperator<String> shown = text -> {
            String masked = secrets.maskData(text);
            return masked.length() > MAX_LENGTH ? masked.substring(0, MAX_LENGTH) + "..." : masked;
        };
        List<Verification.Group> groups = new ArrayList<>();
        tallies.forEach((kind, tally) -> groups.add(new Verification.Group(
                shown.apply(kind.place),
                shown.apply(kind.what),
                tally.requests,
                tally.names.stream().limit(MAX_NAMES).map(shown).toList(),
                tally.names.size() > MAX_NAMES,
                tally.values.baseline(),
                tally.values.candidate(),
                tally.curl)));
        groups.sort(Comparator.comparingLong(Verification.Group::requests).reversed());
        return groups;
    }
}
