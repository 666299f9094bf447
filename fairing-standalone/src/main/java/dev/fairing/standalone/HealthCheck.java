package dev.fairing.standalone;

import java.util.Optional;
import java.util.function.Supplier;

/** One line of the admin port's {@code /healthcheck}. It runs for each such request, on a thread that may block. */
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
