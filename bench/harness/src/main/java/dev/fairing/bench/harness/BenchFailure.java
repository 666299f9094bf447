package dev.fairing.bench.harness;

/** Ends the run with a message that needs no stack trace. */
final class BenchFailure extends RuntimeException {
    BenchFailure(String message) {
        super(message);
    }
}
