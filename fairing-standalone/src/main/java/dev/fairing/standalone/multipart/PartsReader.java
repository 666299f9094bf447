package dev.fairing.standalone.multipart;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.standalone.message.HeaderMap;
import dev.fairing.standalone.request.EntityReader;
import dev.fairing.standalone.request.RequestState;
import jakarta.ws.rs.NotSupportedException;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a {@code List<EntityPart>}. It takes every media type, so that any but multipart is a 415. */
public final class PartsReader implements MessageBodyReader<List<EntityPart>> {
    @Override
    public boolean isReadable(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return EntityReader.isPartList(type, genericType);
    }

    static boolean isMultipart(MediaType type) {
        return type.getType().equalsIgnoreCase("multipart");
    }

    static boolean isForm(MediaType type) {
        return isMultipart(type) && type.getSubtype().equalsIgnoreCase("form-data");
    }

    @Override
    public List<EntityPart> readFrom(
            Class<List<EntityPart>> type,
            Type genericType,
            Annotation[] annotations,
            MediaType mediaType,
            MultivaluedMap<String, String> requestHeaders,
            InputStream in)
            throws IOException {
        if (!isMultipart(mediaType)) {
            throw new NotSupportedException();
        }
        Received received = new Received(RequestState.current(), isForm(mediaType));
        PartSplitter.split(in, mediaType.getParameters().get("boundary"), received);
        return Collections.unmodifiableList(received.parts);
    }

    private static final class Received implements PartSplitter.Receiver {
        final List<EntityPart> parts = new ArrayList<>();
        private final RequestState request;
        private final boolean form;
        private final PartStore store;

        // These describe the part that is arriving.
        private MultivaluedMap<String, String> headers = new HeaderMap<>();
        private Map<String, String> disposition = Map.of();
        private MediaType type = MediaType.TEXT_PLAIN_TYPE;
        private long start;

        Received(RequestState request, boolean form) {
            this.request = request;
            this.form = form;
            this.store = new PartStore(request);
        }

        @Override
        public void begin(MultivaluedMap<String, String> partHeaders) throws RequestBodyException {
            int maxParts = request.settings().limits().maxParts();
            if (parts.size() == maxParts) {
                throw new RequestBodyException(413, "The request body has more than " + maxParts + " parts");
            }
            headers = partHeaders;
            disposition = PartHeaders.parameters(only(HttpHeaders.CONTENT_DISPOSITION, headers));
            if (form && !disposition.containsKey("name")) {
                throw PartSplitter.malformed("a part has no Content-Disposition with a name");
            }
            type = typeOf(only(HttpHeaders.CONTENT_TYPE, headers));
            start = store.size();
        }

        @Override
        public void content(ByteBuffer bytes) throws IOException {
            store.append(bytes);
        }

        @Override
        public void end() {
            parts.add(new ReceivedPart(
                    request, disposition, type, headers, new ReceivedPart.Stretch(store, start, store.size())));
        }
    }

    private static @Nullable String only(String name, MultivaluedMap<String, String> headers)
            throws RequestBodyException {
        if (headers.getOrDefault(name, List.of()).size() > 1) {
            throw PartSplitter.malformed("a part has more than one " + name);
        }
        return headers.getFirst(name);
    }

    private static MediaType typeOf(@Nullable String header) throws RequestBodyException {
        try {
            return header == null || header.isEmpty() ? MediaType.TEXT_PLAIN_TYPE : MediaType.valueOf(header);
        } catch (IllegalArgumentException e) {
            throw PartSplitter.malformed("a part's Content-Type is no media type");
        }
    }
}
