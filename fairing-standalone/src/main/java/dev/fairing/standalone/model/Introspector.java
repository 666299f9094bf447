package dev.fairing.standalone.model;

import dev.fairing.NonBlocking;
import dev.fairing.core.reflection.Generics;
import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.core.reflection.Names;
import dev.fairing.core.routing.MediaTypes;
import dev.fairing.standalone.routing.Offer;
import dev.fairing.standalone.routing.PathTemplate;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the resource methods and locators of a class from its annotations. */
public final class Introspector {
    private static final Logger LOG = LoggerFactory.getLogger(Introspector.class);

    private Introspector() {}

    /**
     * Describes the sound methods, and reports the others.
     *
     * @param root whether the class's own {@code @Path} counts, which it does not in a sub-resource
     */
    public static List<ResourceMethod> methodsOf(Class<?> type, boolean root, Problems problems) {
        Class<?> written = Hierarchy.written(type);
        PathTemplate classPath = template(root ? Hierarchy.find(type, Path.class) : null, Names.of(written), problems);
        List<ResourceMethod> methods = new ArrayList<>();
        for (List<Method> chain : Hierarchy.overrideChains(type)) {
            Method annotated = chain.stream()
                    .filter(Introspector::hasRestAnnotation)
                    .findFirst()
                    .orElse(null);
            if (annotated != null
                    && (annotated.isAnnotationPresent(Path.class)
                            || !httpMethods(annotated).isEmpty())) {
                // A proxy's override has neither annotations nor generic types. Calling what it overrides reaches it.
                Method handling = chain.stream()
                        .filter(method -> Hierarchy.written(method.getDeclaringClass()) == method.getDeclaringClass())
                        .findFirst()
                        .orElse(annotated);
                if (!Modifier.isPublic(handling.getModifiers())) {
                    // Jakarta REST 3.3.1 asks for a warning, not a refusal.
                    LOG.warn("{} is not public, so it is not served", Names.of(written, handling));
                    continue;
                }
                int before = problems.count();
                ResourceMethod method = describe(
                        type, classPath, handling, annotated, Roles.of(type, chain, handling, annotated), problems);
                if (problems.count() == before) {
                    methods.add(method);
                }
            }
        }
        return methods;
    }

    private static ResourceMethod describe(
            Class<?> type, PathTemplate classPath, Method handling, Method annotated, Roles roles, Problems problems) {
        Class<?> written = Hierarchy.written(type);
        String where = Names.of(written, handling);
        List<String> httpMethods = httpMethods(annotated);
        boolean locator = httpMethods.isEmpty();
        if (Modifier.isStatic(handling.getModifiers())) {
            problems.add(where, "it is static", "Make it an instance method");
        }
        if (httpMethods.size() > 1) {
            problems.add(where, "it has several HTTP methods, " + httpMethods, "Write one Java method for each");
        }
        if (locator && Response.class.isAssignableFrom(handling.getReturnType())) {
            // Most likely a mistake, but a subclass could have resource methods, and a locator may just throw.
            LOG.warn("{} returns a Response but has no HTTP method, so it is taken for a sub-resource locator", where);
        } else if (locator && (handling.getReturnType().isPrimitive() || handling.getReturnType() == String.class)) {
            problems.add(
                    where,
                    "it has a @Path but no HTTP method, and returns no sub-resource",
                    "Add @GET or another HTTP method");
        }
        Consumes consumes = nearest(Consumes.class, annotated, type);
        Produces produces = nearest(Produces.class, annotated, type);
        Type returnType =
                Generics.resolve(suspends(handling) ? resumedType(handling) : handling.getGenericReturnType(), type);
        return new ResourceMethod(
                written,
                handling,
                annotated,
                locator ? null : httpMethods.get(0),
                classPath,
                template(annotated.getAnnotation(Path.class), where, problems),
                consumes == null ? List.of() : mediaTypes(consumes.value(), where, problems),
                produces == null ? List.of() : mediaTypes(produces.value(), where, problems),
                Stream.of(annotated, handling)
                        .flatMap(m -> Arrays.stream(m.getAnnotations()))
                        .distinct()
                        .toArray(Annotation[]::new),
                returnType,
                entityType(returnType),
                !locator
                        && (handling.isAnnotationPresent(NonBlocking.class)
                                || nearest(NonBlocking.class, annotated, type) != null),
                roles);
    }

    static boolean suspends(Method method) {
        int count = method.getParameterCount();
        return count > 0 && method.getParameterTypes()[count - 1].getName().equals("kotlin.coroutines.Continuation");
    }

    /** The T of a suspend function's {@code Continuation<? super T>}. */
    private static Type resumedType(Method method) {
        Type resumed = method.getGenericParameterTypes()[method.getParameterCount() - 1]
                        instanceof ParameterizedType continuation
                ? continuation.getActualTypeArguments()[0]
                : Object.class;
        if (resumed instanceof WildcardType wildcard) {
            resumed = wildcard.getLowerBounds().length == 0 ? Object.class : wildcard.getLowerBounds()[0];
        }
        return resumed.getTypeName().equals("kotlin.Unit") ? void.class : resumed;
    }

    private static @Nullable Type entityType(Type returnType) {
        Class<?> raw = Generics.erase(returnType);
        for (Class<?> wrapper : List.of(CompletionStage.class, Optional.class)) {
            if (wrapper.isAssignableFrom(raw)) {
                return entityType(Generics.argument(returnType, wrapper));
            }
        }
        return raw == Object.class || raw == void.class || Response.class.isAssignableFrom(raw) ? null : returnType;
    }

    private static <A extends Annotation> @Nullable A nearest(Class<A> annotation, Method method, Class<?> type) {
        return method.isAnnotationPresent(annotation)
                ? method.getAnnotation(annotation)
                : Hierarchy.find(type, annotation);
    }

    private static PathTemplate template(@Nullable Path path, String where, Problems problems) {
        if (path == null) {
            return PathTemplate.EMPTY;
        }
        try {
            return PathTemplate.parse(path.value());
        } catch (IllegalArgumentException e) {
            String cause = e instanceof PatternSyntaxException syntax ? syntax.getDescription() : e.getMessage();
            problems.add(
                    where,
                    "@Path(\"" + path.value() + "\") is no template: " + cause,
                    "Write variables as {name} or {name: regex}");
            return PathTemplate.EMPTY;
        }
    }

    /** The types of a {@code @Consumes} or {@code @Produces}. */
    public static List<MediaType> mediaTypes(String[] values, String where, Problems problems) {
        try {
            List<MediaType> types = MediaTypes.ofAnnotation(values);
            Offer.all(types).forEach(offer -> MediaTypes.charset(offer.type()));
            return types;
        } catch (IllegalArgumentException e) {
            problems.add(
                    where,
                    Arrays.toString(values) + " holds a bad media type (" + e.getMessage() + ")",
                    "Write it like text/plain;charset=UTF-8;qs=0.5");
            return List.of();
        }
    }

    private static List<String> httpMethods(Method method) {
        return Arrays.stream(method.getAnnotations())
                .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                .filter(Objects::nonNull)
                .map(HttpMethod::value)
                .toList();
    }

    /** One such annotation on a method or its parameters hides all that it would inherit (Jakarta REST 3.6). */
    private static boolean hasRestAnnotation(Method method) {
        return !httpMethods(method).isEmpty()
                || Stream.concat(
                                Stream.<Annotation[]>of(method.getAnnotations()),
                                Arrays.stream(method.getParameterAnnotations()))
                        .flatMap(Arrays::stream)
                        .anyMatch(annotation ->
                                annotation.annotationType().getName().startsWith("jakarta.ws.rs."));
    }
}
