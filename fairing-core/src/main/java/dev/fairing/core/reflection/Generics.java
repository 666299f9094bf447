package dev.fairing.core.reflection;

import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fills in type variables, so that a reader or writer sees {@code List<Item>} where a base class says {@code List<T>}. */
public final class Generics {
    private Generics() {}

    public static Class<?> erase(Type type) {
        if (type instanceof Class<?> plain) {
            return plain;
        }
        if (type instanceof ParameterizedType parameterized) {
            return (Class<?>) parameterized.getRawType();
        }
        if (type instanceof GenericArrayType array) {
            return erase(array.getGenericComponentType()).arrayType();
        }
        return erase(
                type instanceof WildcardType wildcard
                        ? wildcard.getUpperBounds()[0]
                        : ((TypeVariable<?>) type).getBounds()[0]);
    }

    public static Class<?> boxed(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    /** The type as it reads from within a class that inherits it. A variable left open becomes its bound. */
    public static Type resolve(Type type, Type within) {
        Map<Type, Type> arguments = new HashMap<>();
        collect(within, arguments);
        return substitute(type, arguments);
    }

    /** What a type gives for the first variable of one of its supertypes: {@code Item} for a list of items. */
    public static Type argument(Type type, Class<?> supertype) {
        Type argument = resolve(supertype.getTypeParameters()[0], type);
        return argument instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : argument;
    }

    private static void collect(Type type, Map<Type, Type> arguments) {
        Class<?> raw = erase(type);
        if (type instanceof ParameterizedType parameterized) {
            Type[] actual = parameterized.getActualTypeArguments();
            for (int i = 0; i < actual.length; i++) {
                arguments.putIfAbsent(raw.getTypeParameters()[i], substitute(actual[i], arguments));
            }
        }
        if (raw.getGenericSuperclass() != null) {
            collect(raw.getGenericSuperclass(), arguments);
        }
        for (Type implemented : raw.getGenericInterfaces()) {
            collect(implemented, arguments);
        }
    }

    private static Type substitute(Type type, Map<Type, Type> arguments) {
        if (type instanceof TypeVariable<?>) {
            return arguments.getOrDefault(type, erase(type));
        }
        if (type instanceof GenericArrayType array) {
            return substitute(array.getGenericComponentType(), arguments) instanceof Class<?> element
                    ? element.arrayType()
                    : type;
        }
        if (type instanceof WildcardType wildcard) {
            Type bound = substitute(wildcard.getUpperBounds()[0], arguments);
            return bound.equals(wildcard.getUpperBounds()[0]) ? type : bound;
        }
        if (type instanceof ParameterizedType parameterized) {
            Type[] actual = parameterized.getActualTypeArguments();
            List<Type> filled = Arrays.stream(actual)
                    .map(argument -> substitute(argument, arguments))
                    .toList();
            return filled.equals(List.of(actual))
                    ? type
                    : new Filled(erase(type), parameterized.getOwnerType(), filled);
        }
        return type;
    }

    /** Equal to, and hashed as, the JDK's own object for the same type. */
    private record Filled(Class<?> raw, @Nullable Type owner, List<Type> arguments) implements ParameterizedType {
        @Override
        public Type[] getActualTypeArguments() {
            return arguments.toArray(Type[]::new);
        }

        @Override
        public Type getRawType() {
            return raw;
        }

        @Override
        public @Nullable Type getOwnerType() {
            return owner;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other
                    || (other instanceof ParameterizedType that
                            && raw.equals(that.getRawType())
                            && Objects.equals(owner, that.getOwnerType())
                            && arguments.equals(List.of(that.getActualTypeArguments())));
        }

        @Override
        public int hashCode() {
            return arguments.hashCode() ^ Objects.hashCode(owner) ^ raw.hashCode();
        }

        @Override
        public String toString() {
            return arguments.stream()
                    .map(Type::getTypeName)
                    .collect(Collectors.joining(", ", raw.getName() + "<", ">"));
        }
    }
}
