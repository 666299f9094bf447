package dev.fairing.views;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.fairing.core.exchange.Causes;
import dev.fairing.core.exchange.ErrorReplies;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;

/** A view could not be read or written. The message names the cause. */
public final class ViewException extends RuntimeException {
    private final int status;

    ViewException(int status, String message) {
        super(message);
        this.status = status;
    }

    ViewException(int status, String what, Throwable cause) {
        super(what + ": " + Causes.rootMessage(cause), cause);
        this.status = status;
    }

    /** What HTTP would answer: 400 for invalid, 413 for too large, 507 for no room, and 503 for worth retrying. */
    public int status() {
        return status;
    }

    WebApplicationException toReply() {
        char[] message = JsonStringEncoder.getInstance().quoteAsString(String.valueOf(getMessage()));
        return new WebApplicationException(
                getMessage(),
                Response.status(status)
                        .header(HttpHeaders.RETRY_AFTER, status == 503 ? 1 : null)
                        .type(MediaType.APPLICATION_JSON_TYPE)
                        .entity(ErrorReplies.body(status, new String(message)))
                        .build());
    }
}
