package dev.fairing.core.multipart;

import dev.fairing.core.exchange.RequestBodyException;
import dev.fairing.core.request.EntityReader;
import dev.fairing.core.request.RequestState;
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
        RequestState request = RequestState.current();
        int maxParts = request.settings().limits().maxParts();
        PartScanner scanner = new PartScanner(in, mediaType.getParameters().get("boundary"));
        PartStore store = new PartStore(request);
        List<EntityPart> parts = new ArrayList<>();
        for (MultivaluedMap<String, String> headers = scanner.nextHeaders();
                headers != null;
                headers = scanner.nextHeaders()) {
            if (parts.size() == maxParts) {
                throw new RequestBodyException(413, "The request body has more than " + maxParts + " parts");
            }
            Map<String, String> disposition = PartHeaders.parameters(only(HttpHeaders.CONTENT_DISPOSITION, headers));
            if (isForm(mediaType) && !disposition.containsKey("name")) {
                throw PartScanner.malformed("a part has no Content-Disposition with a name");
            }
            MediaType partType = typeOf(only(HttpHeaders.CONTENT_TYPE, headers));
            long from = store.size();
            scanner.copyContent(store);
            parts.add(new ReceivedPart(
                    request, disposition, partType, headers, new ReceivedPart.Stretch(store, from, store.size())));
        }
        return Collections.unmodifiableList(parts);
    }

    private static @Nullable String only(String name, MultivaluedMap<String, String> headers)
            throws RequestBodyException {
        if (headers.getOrDefault(name, List.of()).size() > 1) {
            throw PartScanner.malformed("a part has more than one " + name);
        }
        return headers.getFirst(name);
    }

    private static MediaType typeOf(@Nullable String header) throws RequestBodyException {
        try {
            return header == null || header.isEmpty() ? MediaType.TEXT_PLAIN_TYPE : MediaType.valueOf(header);
        } catch (IllegalArgumentException e) {
            throw PartScanner.malformed("a part's Content-Type is no media type");
        }
    }
}
