package dev.fairing.views;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.views.document.ViewFailure;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;

/** A view could not be read or written. The message names the cause. */
public final class ViewException extends RuntimeException {
    private final int status;

    ViewException(ViewFailure failure) {
        super(failure.getMessage(), failure.getCause());
        this.status = failure.status();
    }

    /**
     * What HTTP would answer. Only 503 is worth retrying. The others are 400 for invalid, 412 for a precondition that
     * does not hold and 501 for one that cannot be checked, 413 for too large, 422 for a view that Cassandra refuses,
     * 502 for a login or permission that Kafka or Cassandra refuses, and 507 for no room.
     */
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
