package dev.fairing.standalone.request;

import dev.fairing.core.reflection.Generics;
import dev.fairing.standalone.message.Candidates;
import dev.fairing.standalone.message.EntityProviders;
import jakarta.ws.rs.NotSupportedException;
import jakarta.ws.rs.core.EntityPart;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entity parameter, which remembers the readers for the media type that it met last. */
public final class EntityReader {
    private record Choice(MediaType mediaType, Candidates<MessageBodyReader<Object>> readers) {}

    final Class<?> type;
    final Type genericType;
    final Annotation[] annotations;
    final boolean readsParts;
    private volatile @Nullable Choice last;

    public EntityReader(Class<?> type, Type genericType, Annotation[] annotations) {
        this.type = type;
        this.genericType = genericType;
        this.annotations = annotations;
        this.readsParts = isPartList(type, genericType);
    }

    public static boolean isPartList(Class<?> type, Type genericType) {
        return type == List.class && Generics.argument(genericType, List.class) == EntityPart.class;
    }

    /** Whether the body goes to a temporary file, and not into memory. */
    boolean spools() {
        return readsParts || type == File.class;
    }

    /** Whether the resource reads the body itself, at its own pace, so that no limit on size applies. */
    boolean streams() {
        return type == InputStream.class || type == Reader.class;
    }

    boolean canRead(EntityProviders providers, MediaType mediaType) {
        return readerFor(providers, mediaType) != null;
    }

    @SuppressWarnings("unchecked")
    @Nullable
    Object read(
            EntityProviders providers, MediaType mediaType, MultivaluedMap<String, String> headers, InputStream body)
            throws IOException {
        MessageBodyReader<Object> reader = readerFor(providers, mediaType);
        if (reader == null) {
            throw new NotSupportedException();
        }
        return reader.readFrom((Class<Object>) type, genericType, annotations, mediaType, headers, body);
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable MessageBodyReader<Object> readerFor(EntityProviders providers, MediaType mediaType) {
        Choice choice = last;
        if (choice == null || (choice.mediaType != mediaType && !choice.mediaType.equals(mediaType))) {
            choice = new Choice(mediaType, providers.readersOf(type, genericType, annotations, mediaType));
            last = choice;
        }
        return choice.readers.pick();
    }
}
