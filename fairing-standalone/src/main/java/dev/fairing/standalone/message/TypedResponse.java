package dev.fairing.standalone.message;

import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/** What a {@code Response} knows about its entity, but the Jakarta REST API has no way to ask. */
public interface TypedResponse {
    /** The type that a {@code GenericEntity} carried, or null if the entity came without one. */
    @Nullable
    Type entityType();

    /** The annotations given with the entity, for its writer. The caller must not change the array. */
    Annotation[] entityAnnotations();
}
