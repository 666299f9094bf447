package dev.fairing.reports;

import dev.fairing.core.exchange.Causes;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/** A problem that the user can mend. Its message is one line that names the cause. */
public final class ToolException extends RuntimeException {
    public ToolException(String message) {
        super(message);
    }

    public ToolException(String what, Throwable cause) {
        super(what + ": " + reason(cause), cause);
    }

    /** The first line of what the innermost cause says. */
    public static String reason(Throwable failure) {
        Throwable root = Causes.root(failure);
        if (root instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (root instanceof AccessDeniedException) {
            return "permission denied";
        }
        String message = Causes.rootMessage(root);
        // Netty's native calls prefix the system's message with their own name.
        return message.replaceFirst("^[\\w(.)]+ failed[^:]*: ", "");
    }
}
