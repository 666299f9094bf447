package dev.fairing.content;

import static java.util.Objects.requireNonNullElse;

import dev.fairing.content.coding.Coding;
import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.RequestBodyException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shows resources a request as if it had come without codings: its body inflated, and its tags without their suffix. */
record RequestDecoding(long limit) implements ContainerRequestFilter {
    /** What Jetty leaves of the header when it has inflated a body itself, with no limit. */
    private static final String INFLATED_BY_JETTY = "X-Content-Encoding";

    @Override
    public void filter(ContainerRequestContext request) {
        CodedTags.unmark(request);
        String name = requireNonNullElse(request.getHeaderString(HttpHeaders.CONTENT_ENCODING), "")
                .strip();
        if (name.isEmpty() || name.equalsIgnoreCase("identity")) {
            if (request.getHeaderString(INFLATED_BY_JETTY) != null) {
                request.setEntityStream(new Inflated(request.getEntityStream(), null, limit));
            }
            return;
        }
        Coding coding = Coding.named(name);
        if (coding == null || !Coding.available().contains(coding)) {
            String known = Coding.available().stream().map(Coding::token).collect(Collectors.joining(", "));
            request.abortWith(Response.status(415)
                    .header(HttpHeaders.ACCEPT_ENCODING, known)
                    .type(MediaType.APPLICATION_JSON_TYPE)
                    .entity(ErrorReplies.body(415, "The Content-Encoding must be one of " + known))
                    .build());
            return;
        }
        request.setEntityStream(new Inflated(request.getEntityStream(), coding, limit));
        request.getHeaders().remove(HttpHeaders.CONTENT_ENCODING);
        request.getHeaders().remove(HttpHeaders.CONTENT_LENGTH);
    }

    /** Its failures are unchecked and carry their status, so that every host answers them alike. */
    private static final class Inflated extends InputStream {
        private final InputStream source;
        private final @Nullable Coding coding;
        private final long limit;
        private @Nullable InputStream plain;
        private long count;
        private boolean ended;

        Inflated(InputStream source, @Nullable Coding coding, long limit) {
            this.source = source;
            this.coding = coding;
            this.limit = limit;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            int read = ended ? -1 : decode(bytes, offset, length);
            count += Math.max(0, read);
            if (read < 0 || count > limit) {
                close();
            }
            if (count > limit) {
                throw new WebApplicationException(
                        "The request body inflates to more than the limit of " + limit + " bytes", 413);
            }
            return read;
        }

        private int decode(byte[] bytes, int offset, int length) throws IOException {
            try {
                if (plain == null) {
                    plain = coding == null ? source : coding.decoder(source);
                }
                return plain.read(bytes, offset, length);
            } catch (IOException e) {
                close();
                if (coding == null || RequestBodyException.causing(e) != null) {
                    throw e;
                }
                throw new WebApplicationException("The request body is not whole " + coding.token(), e, 400);
            }
        }

        @Override
        public void close() throws IOException {
            if (!ended) {
                ended = true;
                (plain == null ? source : plain).close();
            }
        }
    }
}
