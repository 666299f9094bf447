package dev.fairing.verify;

import dev.fairing.requests.Entry;
import dev.fairing.requests.Leftovers;
import dev.fairing.requests.Request;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.client.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up what the comparisons of all requests found. Any thread may use it. */
final class Results {

    private final Groups differences = new Groups();
    private final Groups ignored = new Groups();
    private final Groups unchecked = new Groups();
    private final Map<String, Long> statuses = new TreeMap<>();
    private final Coverage coverage = new Coverage();

    private long compared;
    private long different;
    private boolean overflowed;
    private boolean writeDiffers;

    synchronized void add(
            Entry entry, Request request, int status, List<Finding> findings, boolean hadMore, Supplier<String> curl) {
        compared++;
        statuses.merge(status == 0 ? "no reply" : Integer.toString(status), 1L, Long::sum);
        overflowed |= hadMore;
        coverage.add(entry, request, status);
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
        coverage.addUnsent(entry);
        unchecked.add(
                new Finding(
                        false,
                        "reply",
                        why,
                        false,
                        () -> new Finding.Shown(ReplyComparison.outcome(baseline), ReplyComparison.outcome(candidate))),
                entry.name(),
                false,
                curl);
    }

    synchronized void addUnsent(Entry entry) {
        coverage.addUnsent(entry);
    }

    synchronized long compared() {
        return compared;
    }

    synchronized long different() {
        return different;
    }

    synchronized Verification finish(
            List<String> given, Leftovers leftovers, @Nullable String stoppedBy, Secrets secrets) {
        List<String> notes = new ArrayList<>(given);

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
                coverage.toRoutes(leftovers.routes()),
                Stream.concat(
                                leftovers.doubt().stream(),
                                compared == 0 ? Stream.of("No request was compared.") : coverage.doubt().stream())
                        .toList(),
                !secrets.reveals(),
                differences.toList(secrets),
                ignored.toList(secrets),
                unchecked.toList(secrets),
                notes.stream().map(secrets::maskFields).toList(),
                stoppedBy == null ? null : secrets.maskFields(stoppedBy));
    }
}
