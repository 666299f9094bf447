package dev.fairing.core.exchange;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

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
        // The message of these two is only the file's name.
        String problem = root instanceof NoSuchFileException
                ? " does not exist"
                : root instanceof AccessDeniedException ? " may not be accessed" : "";
        return requireNonNullElse(root.getMessage(), root.getClass().getSimpleName())
                        .lines()
                        .findFirst()
                        .orElse("")
                + problem;
    }
}
