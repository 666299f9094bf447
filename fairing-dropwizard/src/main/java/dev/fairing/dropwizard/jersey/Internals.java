package dev.fairing.dropwizard.jersey;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.reflection.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.Collection;
import java.util.List;
import org.glassfish.jersey.server.ContainerRequest;
import org.jspecify.annotations.Nullable;

/** Reaches the parts of Jersey that are not public. Each method throws {@link IllegalStateException} if one is missing. */
final class Internals {
    static final String ROUTING = "org.glassfish.jersey.server.internal.routing.";

    private Internals() {}

    static Object field(Object owner, String name) {
        return field(owner, name, Object.class);
    }

    static <T> T field(Object owner, String name, Class<T> type) {
        return requireNonNull(optionalField(owner, name, type), name);
    }

    static <T> @Nullable T optionalField(Object owner, String name, Class<T> type) {
        try {
            return type.cast(find(owner, name).get(owner));
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    static void setField(Object owner, String name, Object value) {
        try {
            find(owner, name).set(owner, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Field find(Object owner, String name) {
        for (Class<?> declaring = owner.getClass(); declaring != null; declaring = declaring.getSuperclass()) {
            for (Field field : declaring.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        throw new IllegalStateException(owner.getClass().getName() + " has no field " + name);
    }

    /** A field that holds a collection. */
    static <T> List<T> elements(Object owner, String name, Class<T> type) {
        Collection<?> elements = field(owner, name, Collection.class);
        return elements.stream().map(type::cast).toList();
    }

    /** An instance method, as a handle whose receiver, parameters and result are all {@code Object}. */
    static MethodHandle method(String className, String name, Class<?>... parameters) {
        try {
            MethodHandle handle = Handles.of(Class.forName(className, false, ContainerRequest.class.getClassLoader())
                    .getDeclaredMethod(name, parameters));
            return handle.asType(handle.type().generic());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(className + " has no method " + name, e);
        }
    }

    /** Makes an instance of a class whose only constructor takes these arguments. */
    static <T> T construct(String className, Class<T> type, @Nullable Object... arguments) {
        try {
            Constructor<?> only = Class.forName(className, false, ContainerRequest.class.getClassLoader())
                    .getDeclaredConstructors()[0];
            only.setAccessible(true);
            return type.cast(only.newInstance(arguments));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(className + " cannot be made", e);
        }
    }

    /** Calls a method that has one parameter and throws only what is unchecked. */
    static Object call(MethodHandle method, Object receiver, Object argument) {
        try {
            return (Object) method.invokeExact(receiver, argument);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }

    static boolean is(Object instance, String simpleName) {
        Class<?> type = instance.getClass();
        return type.getName().startsWith("org.glassfish.jersey.")
                && type.getSimpleName().equals(simpleName);
    }
}
