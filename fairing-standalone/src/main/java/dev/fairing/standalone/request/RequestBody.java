package dev.fairing.standalone.request;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.core.routing.MediaTypes;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.NoContentException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.lang.annotation.Annotation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The request's body, as filters have left it, and the way from there to an entity or a form. */
public final class RequestBody {
    private static final Annotation[] NO_ANNOTATIONS = {};

    private final RequestState state;
    private InputStream stream;
    private @Nullable Fields form;
    private @Nullable Object parts;

    RequestBody(RequestState state) {
        this.state = state;
        this.stream = state.call.exchange().body();
    }

    InputStream stream() {
        return stream;
    }

    void stream(InputStream replacement) {
        stream = replacement;
    }

    /** It waits for the first byte, since a chunked body may turn out to be empty. */
    boolean isEmpty() throws IOException {
        PushbackInputStream peeking = stream instanceof PushbackInputStream own ? own : new PushbackInputStream(stream);
        stream = peeking;
        int first = peeking.read();
        if (first >= 0) {
            peeking.unread(first);
        }
        return first < 0;
    }

    /** The fields of a form, or none if the body is something else. An entity parameter can still read it afterwards. */
    public Fields form() throws IOException {
        if (form == null) {
            MediaType type = MediaTypes.ofRequest(state.header(HttpHeaders.CONTENT_TYPE));
            if (type == null || !type.isCompatible(MediaType.APPLICATION_FORM_URLENCODED_TYPE)) {
                return Fields.NONE;
            }
            byte[] raw = blamingTheClient(() -> limited(stream, false).readAllBytes());
            stream = new ByteArrayInputStream(raw);
            Object decoded = read(new EntityReader(byte[].class, byte[].class, NO_ANNOTATIONS));
            stream = new ByteArrayInputStream(raw);
            form = Fields.ofForm(
                    (byte[]) requireNonNull(decoded),
                    type,
                    state.settings.limits().maxFields());
        }
        return form;
    }

    /** Runs the reader interceptors, and then the reader. Parts are read once, however many parameters want them. */
    public @Nullable Object read(EntityReader reader) throws IOException {
        if (!reader.readsParts) {
            return readAnew(reader);
        }
        if (parts == null) {
            parts = readAnew(reader);
        }
        return parts;
    }

    private @Nullable Object readAnew(EntityReader reader) throws IOException {
        MediaType type = MediaTypes.ofRequest(state.header(HttpHeaders.CONTENT_TYPE));
        if (type == null
                && !reader.canRead(state.settings.providers(), MediaType.APPLICATION_OCTET_STREAM_TYPE)
                && blamingTheClient(this::isEmpty)) {
            return null;
        }
        MediaType effective = type == null ? MediaType.APPLICATION_OCTET_STREAM_TYPE : type;
        ReaderChain chain = new ReaderChain(state, reader, effective, stream);
        return blamingTheClient(() -> Optional.ofNullable(chain.proceed())).orElse(null);
    }

    /** Holds a stream to the limit on what is read into memory, or spooled. A declared length past it is refused unread. */
    InputStream limited(InputStream source, boolean spooled) throws RequestBodyException {
        long limit = spooled
                ? state.settings.limits().maxSpooled()
                : state.settings.limits().maxBuffered();
        String declared = state.call.exchange().header(HttpHeaders.CONTENT_LENGTH);
        if (declared != null && Long.parseLong(declared) > limit) {
            throw LimitedStream.tooLarge(limit);
        }
        return new LimitedStream(source, limit);
    }

    private interface Reading<T> {
        T get() throws IOException;
    }

    private static <T> T blamingTheClient(Reading<T> reading) throws IOException {
        try {
            return reading.get();
        } catch (NoContentException e) {
            throw new BadRequestException("The request needs a body", e);
        } catch (IOException | RuntimeException e) {
            RequestBodyException cause = RequestBodyException.causing(e);
            if (cause != null) {
                throw new WebApplicationException(cause.getMessage(), e, cause.status());
            }
            throw e;
        }
    }
}
