package dev.fairing.standalone.runtime.uri;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Null checks. {@code UriBuilder} promises an IllegalArgumentException for a null. */
final class Arguments {
    private Arguments() {}

    static <T> T required(@Nullable T value, String what) {
        if (value == null) {
            throw new IllegalArgumentException("The " + what + " must not be null");
        }
        return value;
    }

    static <T> T[] noNulls(T @Nullable [] values, String what) {
        if (values == null || Arrays.asList(values).contains(null)) {
            throw new IllegalArgumentException("The " + what + " must not be null or include a null");
        }
        return values;
    }
}
