package dev.fairing.standalone.binding;

import dev.fairing.core.reflection.Generics;
import dev.fairing.core.reflection.Handles;
import jakarta.ws.rs.ext.ParamConverter;
import jakarta.ws.rs.ext.ParamConverterProvider;
import jakarta.ws.rs.ext.RuntimeDelegate;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the way from one text to one value, in the order of Jakarta REST 3.2. */
final class Converters {
    /** Gives null for text that stands for no value. */
    @FunctionalInterface
    interface Conversion {
        @Nullable
        Object apply(String text) throws Throwable;
    }

    /** @param lazy whether a default value must wait for its first use to be converted */
    record Converter(Conversion conversion, boolean lazy) {}

    private final List<ParamConverterProvider> providers = new ArrayList<>();

    void add(ParamConverterProvider provider) {
        providers.add(provider);
    }

    /** The application's own converter for exactly this type. */
    @Nullable
    Converter provided(Type type, Annotation[] annotations) {
        for (ParamConverterProvider provider : providers) {
            ParamConverter<?> converter = provider.getConverter(Generics.erase(type), type, annotations);
            if (converter != null) {
                return new Converter(
                        converter::fromString, converter.getClass().isAnnotationPresent(ParamConverter.Lazy.class));
            }
        }
        return null;
    }

    @Nullable
    Converter find(Type type, Annotation[] annotations) {
        Converter provided = provided(type, annotations);
        if (provided != null) {
            return provided;
        }
        Conversion builtIn = builtIn(Generics.boxed(Generics.erase(type)));
        return builtIn == null ? null : new Converter(builtIn, false);
    }

    private static @Nullable Conversion builtIn(Class<?> type) {
        if (type == String.class || type == Object.class) {
            return text -> text;
        }
        if (type == Character.class) {
            return Converters::character;
        }
        if (type == Date.class) {
            return emptyIsAbsent(RuntimeDelegate.getInstance().createHeaderDelegate(Date.class)::fromString);
        }
        Stream<Executable> ways = type.isEnum()
                ? Stream.concat(factories(type, "fromString"), factories(type, "valueOf"))
                : Stream.of(
                                factories(type, "valueOf"),
                                factories(type, "fromString"),
                                constructors(type),
                                factories(type, "parse"))
                        .flatMap(way -> way);
        Conversion conversion = ways.filter(Executable::trySetAccessible)
                .findFirst()
                .map(Converters::calling)
                .orElse(null);
        if (conversion != null && (Number.class.isAssignableFrom(type) || type == Boolean.class)) {
            return text -> text.isBlank() ? null : conversion.apply(text);
        }
        return conversion == null ? null : emptyIsAbsent(conversion);
    }

    private static @Nullable Character character(String text) {
        if (text.length() > 1) {
            throw new IllegalArgumentException("more than one character");
        }
        return text.isEmpty() ? null : text.charAt(0);
    }

    /** A form sends an empty text for a field that was left alone. */
    private static Conversion emptyIsAbsent(Conversion conversion) {
        return text -> {
            try {
                return conversion.apply(text);
            } catch (Exception e) {
                if (text.isEmpty()) {
                    return null;
                }
                throw e;
            }
        };
    }

    private static Stream<Executable> factories(Class<?> type, String name) {
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getName().equals(name) && Modifier.isStatic(method.getModifiers()))
                .filter(method -> type.isAssignableFrom(method.getReturnType()) && takesText(method))
                .map(Executable.class::cast);
    }

    private static Stream<Executable> constructors(Class<?> type) {
        return Arrays.<Executable>stream(type.getConstructors())
                .filter(constructor -> !Modifier.isAbstract(type.getModifiers()) && takesText(constructor));
    }

    private static boolean takesText(Executable executable) {
        Class<?>[] parameters = executable.getParameterTypes();
        return parameters.length == 1 && (parameters[0] == String.class || parameters[0] == CharSequence.class);
    }

    private static Conversion calling(Executable executable) {
        MethodHandle handle = Handles.of(executable).asType(MethodType.methodType(Object.class, String.class));
        return text -> (Object) handle.invokeExact(text);
    }
}
