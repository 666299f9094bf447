package dev.fairing.load.verify;

import dev.fairing.load.http.Reply;
import dev.fairing.load.mix.Entry;
import dev.fairing.load.mix.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adds up what the comparisons of all requests found. Any thread may use it. */
final class Results {
    private static final int MAX_NAMES = 10_000;

    private final Groups differences = new Groups();
    private final Groups ignored = new Groups();
    private final Groups unchecked = new Groups();
    private final Map<String, Long> statuses = new TreeMap<>();
    /** By name, whether the baseline has answered any request without an error. */
    private final Map<String, Boolean> succeeded = new TreeMap<>();

    private long compared;
    private long different;
    private boolean overflowed;
    private boolean writeDiffers;

    synchronized void add(Entry entry, int status, List<Finding> findings, boolean hadMore, Supplier<String> curl) {
        compared++;
        statuses.merge(status == 0 ? "no reply" : Integer.toString(status), 1L, Long::sum);
        overflowed |= hadMore;
        if (succeeded.size() < MAX_NAMES || succeeded.containsKey(entry.name())) {
            succeeded.merge(
                    entry.name(),
                    status / 100 == 2 || status / 100 == 3 || entry.check().stated(),
                    Boolean::logicalOr);
        }
        boolean differs = false;
        for (Finding finding : findings) {
            if (finding.ignored()) {
                ignored.add(finding, entry.name(), true, () -> "");
            } else {
                differences.add(finding, entry.name(), finding.isHeader(), curl);
                differs = true;
            }
        }
        different += differs ? 1 : 0;
        writeDiffers |= differs && entry.writes();
    }

    synchronized void addUnchecked(Entry entry, String why, Reply baseline, Reply candidate, Supplier<String> curl) {
        unchecked.add(
                new Finding(
                        false,
                        "reply",
                        why,
                        () -> new Finding.Shown(ReplyComparison.outcome(baseline), ReplyComparison.outcome(candidate))),
                entry.name(),
                false,
                curl);
    }

    synchronized long compared() {
        return compared;
    }

    synchronized long different() {
        return different;
    }

    synchronized Verification finish(List<String> given, @Nullable String stoppedBy, Secrets secrets) {
        List<String> notes = new ArrayList<>(given);
        List<String> onlyErrors = succeeded.entrySet().stream()
                .filter(name -> !name.getValue())
                .map(name -> secrets.maskFields(name.getKey()))
                .toList();
        if (writeDiffers) {
            notes.add(
                    "A write is sent only once, so a new id or time in its body counts as a difference. Name such a place with --ignore.");
        }
        if (overflowed || differences.overflowed() || ignored.overflowed() || unchecked.overflowed()) {
            notes.add(
                    "There was more to list than is kept, which is 200 places for a request and 1,000 entries for a list.");
        }
        return new Verification(
                compared,
                different,
                new TreeMap<>(statuses),
                onlyErrors,
                differences.toList(secrets),
                ignored.toList(secrets),
                unchecked.toList(secrets),
                notes.stream().map(secrets::maskFields).toList(),
                stoppedBy == null ? null : secrets.maskFields(stoppedBy));
    }
}
