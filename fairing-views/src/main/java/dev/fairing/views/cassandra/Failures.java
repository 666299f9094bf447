package dev.fairing.views.cassandra;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.connection.FrameTooLongException;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.WriteFailureException;
import dev.fairing.views.document.ViewFailure;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletionException;
import javax.net.ssl.SSLException;

/** Tells the driver's failures that somebody must mend from those that may pass, and puts each in one line. */
final class Failures {
    static final int VIEW_REFUSED = 422;

    private Failures() {}

    static ViewFailure explain(Throwable thrown, boolean connected) {
        Throwable failure =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (failure instanceof AllNodesFailedException all) {
            // Its own message lists the nodes with their hash codes, and so differs for each attempt.
            return all.getAllErrors().values().stream()
                    .flatMap(List::stream)
                    .map(each -> explain(each, connected))
                    .min(Comparator.comparing(ViewFailure::mayPass))
                    .orElseGet(() -> new ViewFailure(503, "Cassandra failed", failure));
        } else if (!connected && failure instanceof IllegalArgumentException) {
            return new ViewFailure(502, "The settings of Cassandra's driver cannot be used", failure);
        } else if (failure instanceof AuthenticationException) {
            return new ViewFailure(502, "Cassandra refuses the login", failure);
        } else if (connected
                && (failure instanceof InvalidQueryException || failure instanceof FrameTooLongException)) {
            return new ViewFailure(VIEW_REFUSED, "Cassandra refuses it", failure);
        } else if (failure instanceof QueryValidationException) {
            return new ViewFailure(502, "Cassandra refuses a statement", failure);
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLException) {
                return new ViewFailure(
                        502, "TLS to Cassandra failed. Check the certificates in the driver's settings", cause);
            }
        }
        return new ViewFailure(
                503,
                connected
                        ? "Cassandra failed"
                        : "Cassandra has not answered yet. Check the address, and whether it wants TLS",
                failure);
    }

    /** Whether other views may be written although this one was not. Replicas report some limits as a failed write. */
    static boolean mayBeOfOneView(ViewFailure failure) {
        return failure.status() == VIEW_REFUSED || failure.getCause() instanceof WriteFailureException;
    }
}
