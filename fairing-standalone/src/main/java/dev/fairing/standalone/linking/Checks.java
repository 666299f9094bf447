package dev.fairing.standalone.linking;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The validation of one resource method. A part that is null has nothing to check, and costs nothing. */
public record Checks(
        @Nullable OfArguments arguments, @Nullable OfResult result) {
    public static final Checks NONE = new Checks(null, null);

    @FunctionalInterface
    public interface OfArguments {
        void check(Object resource, @Nullable Object[] arguments);
    }

    @FunctionalInterface
    public interface OfResult {
        /**
         * Throws if the result is invalid.
         *
         * @param result what the method returned or, for a {@link CompletionStage}, what that completed with
         */
        void check(Object resource, @Nullable Object result);
    }
}
