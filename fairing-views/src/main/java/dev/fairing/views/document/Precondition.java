package dev.fairing.views.document;

import dev.fairing.content.stored.EntityTags;
import jakarta.ws.rs.core.HttpHeaders;
import org.jspecify.annotations.Nullable;

/** The If-Match and If-None-Match of a write (RFC 9110, 13.1). Each is null if it was not sent. */
public record Precondition(@Nullable String match, @Nullable String noneMatch) {
    public static final Precondition NONE = new Precondition(null, null);

    public static Precondition of(HttpHeaders request) {
        Precondition given =
                new Precondition(tags(request, HttpHeaders.IF_MATCH), tags(request, HttpHeaders.IF_NONE_MATCH));
        if (given.match == null && request.getHeaderString(HttpHeaders.IF_UNMODIFIED_SINCE) != null) {
            throw new ViewFailure(
                    501, "A view has no date, so If-Unmodified-Since cannot be checked. Send its ETag as If-Match");
        }
        return given;
    }

    /** An If-None-Match that could not be read would match nothing, and let the write through. */
    private static @Nullable String tags(HttpHeaders request, String name) {
        String header = request.getHeaderString(name);
        if (header != null && !EntityTags.isWellFormed(header)) {
            throw new ViewFailure(400, name + " must be *, or ETags with their quotes");
        }
        return header;
    }

    public boolean isGiven() {
        return match != null || noneMatch != null;
    }

    /** Throws unless it holds for the current view, which is null if there is none. */
    public void require(@Nullable View current) {
        if (match != null && (current == null || !current.whole().isListedIn(match, false))) {
            throw new ViewFailure(
                    412,
                    current == null
                            ? "If-Match does not hold: there is no such view"
                            : "If-Match does not hold: the view has another ETag");
        }
        if (noneMatch != null && current != null && current.whole().isListedIn(noneMatch, true)) {
            throw new ViewFailure(412, "If-None-Match does not hold: the view exists");
        }
    }

    /** Throws if there is one, for a store that cannot check it. */
    public void refuse(String why) {
        if (isGiven()) {
            throw new ViewFailure(501, "Nothing was written, because the write has a precondition. " + why);
        }
    }
}
