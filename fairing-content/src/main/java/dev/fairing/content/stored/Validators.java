package dev.fairing.content.stored;

import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.ext.RuntimeDelegate;
import java.time.Instant;
import java.util.Date;
import org.jspecify.annotations.Nullable;

/**
 * The conditional headers of a GET or HEAD, in the order of RFC 9110, 13.2.2. The host's own evaluation is not used, as
 * Jersey's has another order and neither knows If-Range.
 *
 * @param tag strong, with its quotes
 * @param modified null if it is not known
 */
@SuppressWarnings("JavaUtilDate")
record Validators(String tag, @Nullable Instant modified) {
    boolean fail(Representations.Asked request) {
        String match = request.header(HttpHeaders.IF_MATCH);
        return match != null
                ? !EntityTags.lists(match, tag, false)
                : sinceDateIn(request.header(HttpHeaders.IF_UNMODIFIED_SINCE)) > 0;
    }

    boolean unchanged(Representations.Asked request) {
        String noneMatch = request.header(HttpHeaders.IF_NONE_MATCH);
        return noneMatch != null
                ? EntityTags.lists(noneMatch, tag, true)
                : sinceDateIn(request.header(HttpHeaders.IF_MODIFIED_SINCE)) <= 0;
    }

    /** @param byDate false if there are several codings, which a date cannot tell apart */
    boolean allowRange(Representations.Asked request, boolean byDate) {
        String condition = request.header("If-Range");
        return condition == null || condition.strip().equals(tag) || (byDate && sinceDateIn(condition) == 0);
    }

    /** The seconds from that date to the last change, or NaN if either is unknown. */
    private double sinceDateIn(@Nullable String header) {
        if (header == null || modified == null) {
            return Double.NaN;
        }
        try {
            Date date = RuntimeDelegate.getInstance()
                    .createHeaderDelegate(Date.class)
                    .fromString(header);
            return (double) (modified.getEpochSecond() - date.toInstant().getEpochSecond());
        } catch (IllegalArgumentException notADate) {
            return Double.NaN;
        }
    }
}
