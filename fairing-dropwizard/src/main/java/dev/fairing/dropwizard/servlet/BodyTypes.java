package dev.fairing.dropwizard.servlet;

import dev.fairing.core.routing.MediaTypes;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Jersey's servlet treats two kinds of request apart, which are therefore left to it: one with a malformed Content-Type,
 * and a form without a body, whose fields it takes from the container since a filter may have read them.
 */
public final class BodyTypes {
    public enum Kind {
        ORDINARY,
        FORM,
        MALFORMED
    }

    private BodyTypes() {}

    public static Kind of(List<String> contentType) {
        if (contentType.isEmpty()) {
            return Kind.ORDINARY;
        }
        try {
            MediaType type = contentType.size() == 1 ? MediaTypes.ofRequest(contentType.get(0)) : null;
            return type == null
                    ? Kind.MALFORMED
                    : type.isCompatible(MediaType.APPLICATION_FORM_URLENCODED_TYPE) ? Kind.FORM : Kind.ORDINARY;
        } catch (BadRequestException | ProcessingException e) {
            return Kind.MALFORMED;
        }
    }

    /** The body for the engine, or null, with nothing read, if the request is Jersey's. */
    static @Nullable InputStream bodyOf(HttpServletRequest request, List<String> contentType) {
        return switch (of(contentType)) {
            case ORDINARY -> new OpenedOnRead(request);
            case FORM -> unlessEmpty(request);
            case MALFORMED -> null;
        };
    }

    private static @Nullable InputStream unlessEmpty(HttpServletRequest request) {
        try {
            PushbackInputStream body = new PushbackInputStream(request.getInputStream());
            int first = body.read();
            if (first < 0) {
                return null;
            }
            body.unread(first);
            return body;
        } catch (IOException | IllegalStateException unreadable) {
            return null;
        }
    }

    /** Opening the stream sends a 100 Continue, and keeps the resource from using the servlet's reader. */
    private static final class OpenedOnRead extends InputStream {
        private final HttpServletRequest request;

        OpenedOnRead(HttpServletRequest request) {
            this.request = request;
        }

        @Override
        public int read() throws IOException {
            return request.getInputStream().read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return request.getInputStream().read(into, offset, length);
        }

        @Override
        public int available() throws IOException {
            return request.getInputStream().available();
        }

        @Override
        public void close() throws IOException {
            request.getInputStream().close();
        }
    }
}
