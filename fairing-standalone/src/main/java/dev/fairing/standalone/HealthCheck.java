package dev.fairing.standalone;

import java.util.Optional;
import java.util.function.Supplier;

/** One line of the health pages. It runs when a page is asked for, on a thread of its own, and never twice at once. */
@FunctionalInterface
public interface HealthCheck {
    /** Returns if all is well, and otherwise throws an exception whose message says what is not. */
    void check() throws Exception;

    /** A check that fails, with that text, whenever there is a fault. */
    static HealthCheck unless(Supplier<Optional<String>> fault) {
        return () -> fault.get().ifPresent(why -> {
            throw new IllegalStateException(why);
        });
    }
}
