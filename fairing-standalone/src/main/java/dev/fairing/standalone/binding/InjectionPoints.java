package dev.fairing.standalone.binding;

import dev.fairing.core.reflection.Generics;
import dev.fairing.core.reflection.Handles;
import dev.fairing.core.reflection.Hierarchy;
import dev.fairing.core.reflection.Names;
import dev.fairing.standalone.model.Problems;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds where a class wants values: its constructor, fields and setters (Jakarta REST 3.1.2 and 3.2). */
final class InjectionPoints {
    /** @param setter takes the instance and the value */
    record Point(Slot slot, MethodHandle setter) {}

    /** @param handle takes the arguments as one array */
    record Creator(List<Slot> slots, MethodHandle handle) {}

    private static final MethodType SETTER = MethodType.methodType(void.class, Object.class, Object.class);

    private InjectionPoints() {}

    /** The public constructor with the most parameters, all of which can be supplied. */
    static @Nullable Creator creator(Class<?> type, Predicate<Slot> suppliable, Problems problems) {
        boolean concrete = !Modifier.isAbstract(type.getModifiers());
        Constructor<?> chosen = Arrays.stream(type.getDeclaredConstructors())
                .filter(constructor -> concrete
                        && (Modifier.isPublic(constructor.getModifiers()) || !Modifier.isPublic(type.getModifiers())))
                .filter(constructor -> slots(constructor).stream().allMatch(suppliable))
                .max(Comparator.comparingInt(Constructor::getParameterCount))
                .orElse(null);
        if (chosen == null) {
            problems.add(
                    Names.of(type) + "#<init>",
                    "there is no public constructor whose parameters Fairing can supply",
                    "Register an instance instead of the class, or add such a constructor");
            return null;
        }
        return new Creator(
                slots(chosen),
                Handles.of(chosen)
                        .asSpreader(Object[].class, chosen.getParameterCount())
                        .asType(MethodType.methodType(Object.class, Object[].class)));
    }

    private static List<Slot> slots(Constructor<?> constructor) {
        Class<?> type = constructor.getDeclaringClass();
        return Arrays.stream(constructor.getParameters())
                .map(p -> Slot.of(
                        Names.of(type, constructor), p.getParameterizedType(), p.getAnnotations(), constructor, type))
                .toList();
    }

    static List<Point> members(Class<?> type, Problems problems) {
        List<Point> points = new ArrayList<>();
        if (type.isRecord()) {
            return points;
        }
        Class<?> written = Hierarchy.written(type);
        Set<String> setters = new HashSet<>();
        for (Class<?> declaring : Hierarchy.of(type)) {
            for (Field field : declaring.getDeclaredFields()) {
                Slot slot = Slot.of(
                        Names.of(written, field),
                        Generics.resolve(field.getGenericType(), type),
                        field.getAnnotations(),
                        written);
                if (slot.isInjected() && Modifier.isStatic(field.getModifiers())) {
                    problems.add(slot.where(), "a static field cannot be injected", "Make it an instance field");
                } else if (slot.isInjected()) {
                    points.add(new Point(slot, Handles.of(field).asType(SETTER)));
                }
            }
            for (Method method : declaring.getDeclaredMethods()) {
                if (method.getParameterCount() == 1
                        && !method.isSynthetic()
                        && !Modifier.isStatic(method.getModifiers())) {
                    Slot slot = Slot.of(
                            Names.of(written, method),
                            Generics.resolve(method.getGenericParameterTypes()[0], type),
                            method.getAnnotations(),
                            written);
                    if (slot.isInjected() && setters.add(method.getName() + slot.raw())) {
                        points.add(new Point(slot, Handles.of(method).asType(SETTER)));
                    }
                }
            }
        }
        return points;
    }
}
