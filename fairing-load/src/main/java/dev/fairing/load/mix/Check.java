package dev.fairing.load.mix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a reply must be like to count as a success.
 *
 * @param status which statuses will do
 * @param contains text that the decoded body must have
 * @param stated whether the user wrote it, so that a comparison too must insist on it
 */
public record Check(IntPredicate status, @Nullable String contains, boolean stated) {
    /** A redirect is a success, and is not followed. */
    public static final Check USUAL = new Check(status -> status >= 200 && status < 400, null, false);

    /** Says what is wrong, or returns null. The body is asked for only if it is checked. */
    public @Nullable String fault(int actual, Supplier<byte[]> decodedBody) {
        if (!status.test(actual)) {
            return "status " + actual;
        }
        return contains == null || new String(decodedBody.get(), UTF_8).contains(contains)
                ? null
                : "a body without the expected text";
    }
}
