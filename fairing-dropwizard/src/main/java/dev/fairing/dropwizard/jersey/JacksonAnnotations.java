package dev.fairing.dropwizard.jersey;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import io.dropwizard.jersey.jackson.JacksonMessageBodyProvider;
import java.lang.annotation.Annotation;
import java.util.Arrays;

/**
 * Jackson's provider finds its settings for each entity by hashing and comparing all the annotations that it is given,
 * by reflection. It heeds only Jackson's own, so it is given none where there is none of those.
 */
final class JacksonAnnotations {
    private static final Annotation[] NONE = {};

    private JacksonAnnotations() {}

    static Annotation[] shownTo(Object provider, Annotation[] annotations) {
        return provider.getClass() == JacksonMessageBodyProvider.class
                        && Arrays.stream(annotations)
                                .map(Annotation::annotationType)
                                .noneMatch(JacksonAnnotations::isJacksons)
                ? NONE
                : annotations;
    }

    private static boolean isJacksons(Class<? extends Annotation> type) {
        return type.getName().startsWith("com.fasterxml.") || type.isAnnotationPresent(JacksonAnnotationsInside.class);
    }
}
