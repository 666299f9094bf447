package dev.fairing.requests.log;

import dev.fairing.requests.Entry;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A request as a log has recorded it, with when it came and from whom.
 *
 * @param target the path and query
 * @param status 0 if the log has none
 * @param time null if the log has none that can be read
 * @param client its address and user, as far as the log has them. It is not for showing
 * @param lacksQuery whether it is in a format that records queries only on request, and has none
 */
public record Logged(
        Entry entry, String target, int status, @Nullable Instant time, String client, boolean lacksQuery) {}
