package dev.fairing.dropwizard.servlet;

import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.StoredBody;
import dev.fairing.dropwizard.gzip.QuickGzip;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.eclipse.jetty.ee10.servlet.ServletApiResponse;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.ee10.servlet.ServletContextResponse;
import org.eclipse.jetty.http.HttpException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the engine's reply to a servlet response with the calls that Jersey would make, since a filter may have wrapped
 * that response or may look at it afterwards.
 */
final class ServletReply {
    private static final Logger LOG = LoggerFactory.getLogger(ServletReply.class);
    private static final String FAILED = "Request failed.";

    final HttpServletRequest request;
    final HttpServletResponse response;
    private volatile @Nullable AsyncContext async;
    private volatile boolean ended;
    private volatile @Nullable ServletException unmapped;

    /**
     * Whether a failed write needs no abort. Either a filter has ended the reply itself, as with a redirect, or Jetty has refused
     * the head or its length and will send its error page.
     */
    private boolean answeredElsewhere;

    ServletReply(HttpServletRequest request, HttpServletResponse response) {
        this.request = request;
        this.response = response;
    }

    /** Keeps the request open after the filter chain has returned. */
    AsyncContext suspend() {
        AsyncContext started = async;
        if (started == null) {
            started = request.isAsyncStarted() ? request.getAsyncContext() : request.startAsync(request, response);
            started.setTimeout(-1);
            async = started;
        }
        return started;
    }

    /** The length commits the reply once that much is written. Nothing is written for HEAD, so its reply stays open. */
    void send(ResponseHead head, byte[] bytes, int length) {
        try {
            response.setContentLength(length);
            apply(head);
            ServletOutputStream out = response.getOutputStream();
            if (!request.getMethod().equals(HttpMethod.HEAD)) {
                out.write(bytes, 0, length);
            }
        } catch (IOException closed) {
            LOG.debug("A reply could not be sent", closed);
            sendErrorPage(500, FAILED);
        } catch (RuntimeException refused) {
            LOG.error("The servlet response refused a reply", refused);
            sendErrorPage(500, FAILED);
        }
        end();
    }

    /** Tells gzip the length of the body that will be streamed. As on Jersey, the response itself gets no length. */
    void expect(int length) {
        QuickGzip.expect(ServletContextRequest.getServletContextRequest(request).getServletContextResponse(), length);
    }

    void sendWithoutEntity(ResponseHead head) {
        apply(head);
        end();
    }

    /** Whether no filter has wrapped the response, or has begun a body of its own. */
    boolean isUntouched() {
        return response instanceof ServletApiResponse jettys
                && !jettys.isCommitted()
                && jettys.getServletResponseInfo().getOutputType() == ServletContextResponse.OutputType.NONE
                && !jettys.containsHeader(HttpHeaders.CONTENT_LENGTH);
    }

    /** For a response that {@link #isUntouched}. The body passes Jetty's buffer by. */
    void sendStored(DirectAccess direct, ResponseHead head, StoredBody body) {
        apply(head.withLength(-1));
        direct.sendStored(null, body);
        end();
    }

    void sendError(ResponseHead head) {
        apply(head);
        sendErrorPage(head.status(), head.reason() == null || head.reason().isEmpty() ? null : head.reason());
        end();
    }

    void fail(ServletException failure) {
        unmapped = async == null ? failure : null;
        sendErrorPage(500, FAILED);
        end();
    }

    /** For the end of the servlet's call. */
    void throwUnmapped() throws ServletException {
        if (unmapped != null) {
            throw unmapped;
        }
    }

    private void sendErrorPage(int status, @Nullable String message) {
        try {
            if (!response.isCommitted()) {
                response.sendError(status, message);
            }
        } catch (IOException clientGone) {
            LOG.debug("An error page could not be sent", clientGone);
        }
    }

    OutputStream stream(ResponseHead head) throws IOException {
        boolean answered = response.isCommitted();
        apply(head);
        return new FilterOutputStream(response.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                boolean written = false;
                try {
                    out.write(bytes, offset, length);
                    written = true;
                    out.flush();
                } catch (IOException | RuntimeException failure) {
                    answeredElsewhere = (answered && !written) || !response.isCommitted() || isRefusal(failure);
                    throw failure;
                }
            }

            /** The stream itself stays open, as a filter may add to it. */
            @Override
            public void close() {
                end();
            }
        };
    }

    private static boolean isRefusal(Throwable failure) {
        return failure instanceof HttpException || failure.getCause() instanceof HttpException;
    }

    /** A header of the reply replaces one of the same name that a filter has set. */
    private void apply(ResponseHead head) {
        for (int i = 0; i < head.size(); i++) {
            boolean first = i == 0 || !head.name(i).equals(head.name(i - 1));
            if (first && response.containsHeader(head.name(i))) {
                response.setHeader(head.name(i), head.value(i));
            } else {
                response.addHeader(head.name(i), head.value(i));
            }
        }
        if (head.declaredLength() >= 0) {
            response.setContentLengthLong(head.declaredLength());
        }
        response.setStatus(head.status());
    }

    void abort() {
        if (answeredElsewhere) {
            end();
        } else if (!ended) {
            try {
                // Jetty's way to close the connection without ending the body.
                response.sendError(-1);
            } catch (IOException | IllegalStateException e) {
                LOG.debug("A reply could not be aborted", e);
            }
            end();
        }
    }

    private void end() {
        AsyncContext open = ended ? null : async;
        ended = true;
        if (open != null) {
            try {
                open.complete();
            } catch (IllegalStateException over) {
                LOG.debug("The container had ended the request", over);
            }
        }
    }
}
