package dev.fairing.core.reflection;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;

/** Method handles for members that may belong to classes that are not public. */
public final class Handles {
    private Handles() {}

    /**
     * Calls a method or constructor, or sets a field.
     *
     * @throws InaccessibleObjectException if its module does not let Fairing reach it
     */
    public static MethodHandle of(AccessibleObject member) {
        member.setAccessible(true);
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            if (member instanceof Field field) {
                return lookup.unreflectSetter(field);
            }
            return (member instanceof Method method
                            ? lookup.unreflect(method)
                            : lookup.unreflectConstructor((Constructor<?>) member))
                    .asFixedArity();
        } catch (IllegalAccessException e) {
            throw new InaccessibleObjectException(e.getMessage());
        }
    }
}
