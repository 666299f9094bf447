package dev.fairing.standalone.runtime.uri;

import jakarta.ws.rs.Path;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;

/** Reads the {@code @Path} of a resource class or method. */
final class ResourcePaths {
    private ResourcePaths() {}

    static String of(AnnotatedElement element) {
        Path path = Arguments.required(element, "resource class or method").getAnnotation(Path.class);
        if (path == null) {
            throw new IllegalArgumentException(element + " has no @Path");
        }
        return path.value();
    }

    static String of(Class<?> resource, String name) {
        Arguments.required(name, "name of the method");
        // The compiler copies a method's annotations to its bridges.
        List<Method> annotated = Arrays.stream(
                        Arguments.required(resource, "resource class").getMethods())
                .filter(method -> method.getName().equals(name) && method.isAnnotationPresent(Path.class))
                .toList();
        List<Method> written =
                annotated.stream().filter(method -> !method.isBridge()).toList();
        // A public method inherited from a package-private class shows only as a bridge.
        List<Method> candidates = written.isEmpty() ? annotated : written;
        if (candidates.size() != 1) {
            throw new IllegalArgumentException(resource.getName() + "#" + name
                    + " must name exactly one public method with @Path, but names " + candidates.size());
        }
        return of(candidates.get(0));
    }
}
