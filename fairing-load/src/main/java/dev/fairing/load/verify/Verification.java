package dev.fairing.load.verify;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison of two servers found. Its text has no secrets.
 *
 * @param compared requests to which at least one server replied
 * @param different those of them with a difference
 * @param statuses of the baseline's replies
 * @param onlyErrors the names of the requests that the baseline only ever answered with an error that no mix expects
 * @param unchecked requests that prove nothing, as neither server replied or the baseline's reply was not the expected one
 * @param notes what was left out, and why
 * @param stoppedBy why not all requests were sent
 */
public record Verification(
        long compared,
        long different,
        Map<String, Long> statuses,
        List<String> onlyErrors,
        List<Group> differences,
        List<Group> ignored,
        List<Group> unchecked,
        List<String> notes,
        @Nullable String stoppedBy) {
    /**
     * The findings of one kind, with the values and the request of the first.
     *
     * @param names of the first few kinds of request that had it
     */
    public record Group(
            String place,
            String what,
            long requests,
            List<String> names,
            boolean moreNames,
            String baseline,
            String candidate,
            String curl) {}

    public boolean same() {
        return compared > 0 && different == 0 && unchecked.isEmpty() && stoppedBy == null;
    }
}
