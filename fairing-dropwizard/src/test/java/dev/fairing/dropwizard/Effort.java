package dev.fairing.dropwizard;

/** How many generated cases a test tries. {@code bin/test --quick} asks for a fifth of them. */
final class Effort {
    private Effort() {}

    static int of(int cases) {
        return Boolean.getBoolean("quick") ? cases / 5 : cases;
    }
}
