package dev.fairing.standalone.binding;

import dev.fairing.core.reflection.Generics;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Encoded;
import jakarta.ws.rs.core.Context;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A parameter, field or setter that wants a value.
 *
 * @param where its {@code Class#member}
 * @param encoded whether an {@code @Encoded} applies, on it or around it
 */
@SuppressWarnings("ArrayRecordComponent")
record Slot(String where, Type type, Annotation[] annotations, boolean encoded) {
    /** @param around the members and classes whose {@code @Encoded} counts too */
    static Slot of(String where, Type type, Annotation[] annotations, AnnotatedElement... around) {
        boolean encoded = Arrays.stream(annotations).anyMatch(Encoded.class::isInstance)
                || Arrays.stream(around).anyMatch(element -> element.isAnnotationPresent(Encoded.class));
        return new Slot(where, type, annotations, encoded);
    }

    Class<?> raw() {
        return Generics.erase(type);
    }

    <A extends Annotation> @Nullable A find(Class<A> annotation) {
        return Arrays.stream(annotations)
                .filter(annotation::isInstance)
                .map(annotation::cast)
                .findFirst()
                .orElse(null);
    }

    boolean has(Class<? extends Annotation> annotation) {
        return find(annotation) != null;
    }

    /** Whether its value comes from the request's data, and so cannot be given to a singleton. */
    boolean wantsRequestData() {
        return has(BeanParam.class) || Param.of(annotations) != null;
    }

    boolean isInjected() {
        return has(Context.class) || wantsRequestData();
    }
}
