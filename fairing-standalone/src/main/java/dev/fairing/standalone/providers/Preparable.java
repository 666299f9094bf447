package dev.fairing.standalone.providers;

import jakarta.ws.rs.core.MediaType;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;

/** A reader or writer that can do part of its work once for an entity's type, instead of for each entity. */
public interface Preparable {
    /** Returns a provider of the same contract, which will be used only with these arguments. */
    Object prepare(Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType);

    @SuppressWarnings("unchecked")
    static <P> P prepared(P provider, Class<?> type, Type genericType, Annotation[] annotations, MediaType mediaType) {
        return provider instanceof Preparable preparable
                ? (P) preparable.prepare(type, genericType, annotations, mediaType)
                : provider;
    }
}
