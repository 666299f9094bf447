package dev.fairing.standalone.multipart;

import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.GenericType;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Providers;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a received part and a built one share: the description, and content that can be taken once. */
abstract class Part implements EntityPart {
    static final Annotation[] NO_ANNOTATIONS = {};

    private final String name;
    private final @Nullable String fileName;
    private final MediaType mediaType;
    private final MultivaluedMap<String, String> headers;
    private @Nullable InputStream content;

    Part(String name, @Nullable String fileName, MediaType mediaType, MultivaluedMap<String, String> headers) {
        this.name = name;
        this.fileName = fileName;
        this.mediaType = mediaType;
        this.headers = PartHeaders.readOnly(headers);
    }

    abstract InputStream open();

    abstract Providers providers();

    /** Runs a reader over the content. */
    <T> T read(MessageBodyReader<T> reader, Class<T> type, Type genericType) throws IOException {
        InputStream stream = getContent();
        if (Closeable.class.isAssignableFrom(type)) {
            return reader.readFrom(type, genericType, NO_ANNOTATIONS, mediaType, headers, stream);
        }
        try (stream) {
            return reader.readFrom(type, genericType, NO_ANNOTATIONS, mediaType, headers, stream);
        }
    }

    RuntimeException noReader(Type genericType) {
        return new IllegalArgumentException(
                "No MessageBodyReader reads " + genericType.getTypeName() + " from " + mediaType);
    }

    final boolean isTaken() {
        return content != null;
    }

    @Override
    public final String getName() {
        return name;
    }

    @Override
    public final Optional<String> getFileName() {
        return Optional.ofNullable(fileName);
    }

    @Override
    public final MultivaluedMap<String, String> getHeaders() {
        return headers;
    }

    @Override
    public final MediaType getMediaType() {
        return mediaType;
    }

    @Override
    public final InputStream getContent() {
        if (content == null) {
            content = open();
        }
        return content;
    }

    @Override
    public final <T> T getContent(Class<T> type) throws IOException {
        return convert(given(type, "type"), type);
    }

    @Override
    @SuppressWarnings("unchecked")
    public final <T> T getContent(GenericType<T> type) throws IOException {
        return convert((Class<T>) given(type, "type").getRawType(), type.getType());
    }

    private <T> T convert(Class<T> type, Type genericType) throws IOException {
        if (isTaken()) {
            throw new IllegalStateException("The content of a part can be taken only once");
        }
        MessageBodyReader<T> reader = providers().getMessageBodyReader(type, genericType, NO_ANNOTATIONS, mediaType);
        if (reader == null) {
            throw noReader(genericType);
        }
        return read(reader, type, genericType);
    }

    static <T> T given(@Nullable T value, String what) {
        if (value == null) {
            throw new IllegalArgumentException("The " + what + " of a part must not be null");
        }
        return value;
    }
}
