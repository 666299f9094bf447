package dev.fairing.standalone.message;

import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.MessageBodyWriter;
import jakarta.ws.rs.ext.Providers;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.List;

/** {@link Providers}, with searches whose results a route can keep. */
public interface EntityProviders extends Providers {
    Candidates<MessageBodyReader<Object>> readersOf(
            Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType);

    Candidates<MessageBodyWriter<Object>> writersOf(
            Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType);

    /** What the writers of an entity can produce, best first. It decides for a method without {@code @Produces}. */
    List<MediaType> writableTypes(Class<?> type, Type genericType, Annotation[] annotations);

    /** Whether a writer of the application's is declared for the type, so that the writable types may vary. */
    boolean hasOwnWriter(Class<?> type);
}
