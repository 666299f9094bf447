package dev.fairing.dropwizard.jersey;

import dev.fairing.cache.routes.CachedRoute;
import dev.fairing.cache.routes.CachedRoutes;
import dev.fairing.core.reflection.Generics;
import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.core.reflection.Names;
import io.dropwizard.jersey.sessions.Session;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.glassfish.jersey.server.model.Invocable;
import org.glassfish.jersey.server.model.Parameter;
import org.glassfish.jersey.server.model.Resource;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.jspecify.annotations.Nullable;

/**
 * A resource method or locator, and what in it bears on its lane. A request cannot go back to Jersey once a locator has
 * run, so a locator answers for all that its declared sub-resource holds.
 */
public final class Destination {
    public static final Obstacle MOVED =
            new Obstacle("the admin task fairing-lane has moved it", "Run that task with to=fairing.");

    private final ResourceMethod model;
    private final String template;
    private final Set<Obstacle> obstacles = new LinkedHashSet<>();
    private final JerseyRuntime runtime;
    private final List<CachedRoute> cached = new ArrayList<>();
    private volatile boolean usesServletObjects;
    private volatile boolean moved;

    /** @param providers the filters and interceptors that run with it */
    Destination(ResourceMethod model, String template, List<Object> providers, Pins pins, JerseyRuntime runtime) {
        this.model = model;
        this.template = template;
        this.runtime = runtime;
        examine(model, pins, new HashSet<>());
        obstacles.stream()
                .findFirst()
                .ifPresent(first ->
                        cached.forEach(route -> route.turnOff("it is on Jersey, because of " + first.reason())));
        if (anyHoldsServletObject(providers)) {
            usesServletObjects = true;
        }
    }

    /** Null for a locator. */
    public @Nullable String httpMethod() {
        return model.getHttpMethod();
    }

    /** Below the base URI. It is empty or starts with a slash. */
    public String template() {
        return template;
    }

    /** Such as {@code ItemResource#find}. */
    public String name() {
        return nameOf(model);
    }

    /** Whether Jersey has added it, as it adds OPTIONS methods. */
    public boolean isImplicit() {
        return model.isExtended();
    }

    /** Every reason for leaving it to Jersey. */
    public List<Obstacle> obstacles() {
        return Stream.concat(obstacles.stream(), moved ? Stream.of(MOVED) : Stream.empty())
                .toList();
    }

    public boolean isOnJersey() {
        return moved || !obstacles.isEmpty();
    }

    /** An operator moves it to Jersey, or back. A request that has begun stays where it is. */
    public void move(boolean toJersey) {
        moved = toJersey;
    }

    /** Whether it declares that it takes the servlet request or response, or has been seen to ask for one. */
    public boolean usesServletObjects() {
        return usesServletObjects;
    }

    /** For a method: its reply cache, or null if it has none. */
    @Nullable
    CachedRoute cached() {
        return cached.isEmpty() || isOnJersey() ? null : cached.get(0);
    }

    void noteUseOfServletObjects() {
        usesServletObjects = true;
    }

    static boolean anyHoldsServletObject(List<Object> providers) {
        return providers.stream().map(Object::getClass).anyMatch(Destination::holdsServletObject);
    }

    static boolean isAnnotated(Invocable invocable, Class<? extends Annotation> annotation) {
        return invocable.getHandlingMethod().isAnnotationPresent(annotation)
                || invocable.getDefinitionMethod().isAnnotationPresent(annotation)
                || invocable.getHandler().getHandlerClass().isAnnotationPresent(annotation);
    }

    private void examine(ResourceMethod method, Pins pins, Set<Class<?>> seen) {
        Invocable invocable = method.getInvocable();
        List<Obstacle> found = new ArrayList<>(pins.of(invocable));
        if (method.isSse()) {
            found.add(new Obstacle("server-sent events", "Nothing: only Jersey sends these."));
        }
        if (method.isManagedAsyncDeclared()) {
            found.add(new Obstacle("@ManagedAsync", "Resume the request from an executor of your own."));
        }
        String where = method.equals(model) ? "" : " in " + nameOf(method);
        found.forEach(each -> obstacles.add(new Obstacle(each.reason() + where, each.remedy())));
        if (holdsServletObject(invocable.getHandler().getHandlerClass())
                || invocable.getParameters().stream().anyMatch(Destination::isServletObject)) {
            usesServletObjects = true;
        }
        CachedRoute cache = runtime.cache.of(new CachedRoutes.Candidate(
                invocable.getHandler().getHandlerClass(),
                invocable.getHandlingMethod(),
                method.getHttpMethod(),
                method.getProducedTypes(),
                runtime.rootsAreLinked || !method.equals(model)));
        if (cache != null) {
            cached.add(cache);
        }
        if (method.getHttpMethod() == null) {
            Class<?> returned = invocable.getRawResponseType();
            Class<?> located = returned == Class.class
                    ? Generics.erase(Generics.argument(invocable.getResponseType(), Class.class))
                    : returned;
            Resource resource = seen.add(located) ? Resource.from(located, true) : null;
            if (resource != null) {
                Stream.concat(Stream.of(resource), resource.getChildResources().stream())
                        .flatMap(part -> part.getAllMethods().stream())
                        .forEach(inner -> examine(inner, pins, seen));
            }
        }
    }

    private static boolean isServletObject(Parameter parameter) {
        return isServletType(parameter.getType())
                || parameter.isAnnotationPresent(Session.class)
                || (parameter.getSource() == Parameter.Source.BEAN_PARAM && holdsServletObject(parameter.getRawType()));
    }

    private static boolean holdsServletObject(Class<?> type) {
        return Hierarchy.of(type).stream()
                .flatMap(each -> Arrays.stream(each.getDeclaredFields()))
                .map(Field::getGenericType)
                .anyMatch(Destination::isServletType);
    }

    /** A Provider of one counts too. */
    private static boolean isServletType(Type type) {
        return type.getTypeName().contains(HttpServletRequest.class.getName())
                || type.getTypeName().contains(HttpServletResponse.class.getName());
    }

    private static String nameOf(ResourceMethod method) {
        return Names.of(
                Hierarchy.written(method.getInvocable().getHandler().getHandlerClass()),
                method.getInvocable().getHandlingMethod());
    }
}
