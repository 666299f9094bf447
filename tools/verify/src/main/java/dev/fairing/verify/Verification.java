package dev.fairing.verify;

import dev.fairing.requests.Request;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison of two servers found. Its text has no secrets.
 *
 * @param compared requests to which at least one server replied
 * @param different those of them with a difference
 * @param statuses of the baseline's replies
 * @param doubts why the replies that were compared cannot stand for the service, whether or not they differ
 * @param hidesValues whether values that could be secrets have been masked
 * @param unchecked requests that prove nothing, as neither server replied or the baseline's reply was not the expected one
 * @param notes what was left out, and why
 * @param stoppedBy why not all requests were sent
 */
public record Verification(
        long compared,
        long different,
        Map<String, Long> statuses,
        Routes routes,
        List<String> doubts,
        boolean hidesValues,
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

    /**
     * How far the requests reached. All requests of one name count as one route.
     *
     * @param atWork for each route that gave a successful reply, the method and path of one such request. They are not for showing.
     * @param onlyErrors the names of those that should have given one, and never did
     */
    public record Routes(long count, List<Request> atWork, List<String> onlyErrors) {}

    public enum Verdict {
        SAME,
        DIFFERENT,
        NOTHING_PROVED
    }

    public Verdict verdict() {
        if (different > 0) {
            return Verdict.DIFFERENT;
        }
        return doubts.isEmpty() && unchecked.isEmpty() && stoppedBy == null ? Verdict.SAME : Verdict.NOTHING_PROVED;
    }

    public boolean same() {
        return verdict() == Verdict.SAME;
    }

    public Verification doubting(String why) {
        return new Verification(
                compared,
                different,
                statuses,
                routes,
                Stream.concat(doubts.stream(), Stream.of(why)).toList(),
                hidesValues,
                differences,
                ignored,
                unchecked,
                notes,
                stoppedBy);
    }
}
