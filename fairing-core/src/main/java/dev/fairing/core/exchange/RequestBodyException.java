package dev.fairing.core.exchange;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The request body could not be read, through the client's fault. */
public final class RequestBodyException extends IOException {
    private final int status;

    public RequestBodyException(int status, String message) {
        super(message);
        this.status = status;
    }

    /** The status that the request deserves. */
    public int status() {
        return status;
    }

    /** Finds this exception among the causes of a failure, since parsers wrap what their stream throws. */
    public static @Nullable RequestBodyException causing(Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < 16; depth++, cause = cause.getCause()) {
            if (cause instanceof RequestBodyException found) {
                return found;
            }
        }
        return null;
    }
}
