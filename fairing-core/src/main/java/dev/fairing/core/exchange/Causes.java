package dev.fairing.core.exchange;

import static java.util.Objects.requireNonNullElse;

/** What lies beneath the wrappers of a library's exception. */
public final class Causes {
    private Causes() {}

    public static Throwable root(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root;
    }

    /** One line. */
    public static String rootMessage(Throwable failure) {
        Throwable root = root(failure);
        return requireNonNullElse(root.getMessage(), root.getClass().getSimpleName())
                .lines()
                .findFirst()
                .orElse("");
    }
}
