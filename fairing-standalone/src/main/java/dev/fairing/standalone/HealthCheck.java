package dev.fairing.standalone;

/** One line of the admin port's {@code /healthcheck}. It runs for each such request, on a thread that may block. */
@FunctionalInterface
public interface HealthCheck {
    /** Returns if all is well, and otherwise throws an exception whose message says what is not. */
    void check() throws Exception;
}
