package dev.fairing.requests;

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
 * @param logged the status that a log has for the request, or 0
 */
public record Check(IntPredicate status, @Nullable String contains, boolean stated, int logged) {
    /** A redirect is a success, and is not followed. */
    public static final Check USUAL = new Check(status -> status >= 200 && status < 400, null, false, 0);

    /** A request that was refused may be refused again. */
    public static Check ofLogged(int status) {
        return new Check(
                actual -> USUAL.status.test(actual) || (status / 100 == 4 && actual == status), null, false, status);
    }

    /** Whether nothing says that the request should fail. */
    public boolean expectsSuccess() {
        return !stated && logged < 400;
    }

    /** Whether a reply shows a route at work. A redirect that nobody expects may lead to a login page. */
    public boolean isAtWork(int actual) {
        return stated
                ? status.test(actual)
                : actual / 100 == 2 || actual == 304 || (actual / 100 == 3 && logged / 100 == 3 && logged != 304);
    }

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
