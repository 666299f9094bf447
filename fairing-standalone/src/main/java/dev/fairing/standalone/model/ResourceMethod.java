package dev.fairing.standalone.model;

import dev.fairing.core.reflection.Generics;
import dev.fairing.core.reflection.Names;
import dev.fairing.standalone.routing.PathTemplate;
import jakarta.ws.rs.core.MediaType;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the annotations and types of a resource method or locator say.
 *
 * @param handling the method to call
 * @param annotated the method that carries the Jakarta REST annotations, which {@code handling} may override
 * @param httpMethod null for a locator
 * @param annotations those that a writer is shown
 * @param returnType with the resource class's type arguments filled in; of a suspend function, what it resumes with
 * @param entityType the generic type that a writer is shown, or null where only the entity itself can tell
 */
@SuppressWarnings("ArrayRecordComponent")
public record ResourceMethod(
        Class<?> resourceClass,
        Method handling,
        Method annotated,
        @Nullable String httpMethod,
        PathTemplate classPath,
        PathTemplate methodPath,
        List<MediaType> consumes,
        List<MediaType> produces,
        Annotation[] annotations,
        Type returnType,
        @Nullable Type entityType,
        boolean nonBlocking,
        Roles roles) {

    /** A name such as {@code ItemResource#find}. */
    public String name() {
        return Names.of(resourceClass, handling);
    }

    /** Whether it is a Kotlin {@code suspend} function. */
    public boolean suspends() {
        return Introspector.suspends(handling);
    }

    /** The class of sub-resource that a locator declares. What it returns may be a subclass. */
    public Class<?> locatedType() {
        Class<?> raw = Generics.erase(returnType);
        return raw == Class.class ? Generics.erase(Generics.argument(returnType, Class.class)) : raw;
    }
}
