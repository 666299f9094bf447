package dev.fairing.core.reflection;

import jakarta.ws.rs.NameBinding;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks through a class's supertypes, so that interfaces, base classes and the proxies of other frameworks work. */
public final class Hierarchy {
    private Hierarchy() {}

    /** The class, then its superclasses, then their interfaces: the precedence of Jakarta REST 3.6. */
    public static List<Class<?>> of(Class<?> type) {
        List<Class<?>> types = new ArrayList<>();
        for (Class<?> next = type; next != null && next != Object.class; next = next.getSuperclass()) {
            types.add(next);
        }
        for (int i = 0; i < types.size(); i++) {
            for (Class<?> implemented : types.get(i).getInterfaces()) {
                if (!types.contains(implemented)) {
                    types.add(implemented);
                }
            }
        }
        return types;
    }

    public static <A extends Annotation> @Nullable A find(Class<?> type, Class<A> annotation) {
        return of(type).stream()
                .map(t -> t.getDeclaredAnnotation(annotation))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** The class that the user wrote, which a proxy only extends or implements. */
    public static Class<?> written(Class<?> type) {
        boolean generated = Proxy.isProxyClass(type)
                || (Stream.of("$$", "$ByteBuddy$").anyMatch(type.getName()::contains) && !type.isHidden());
        return generated && of(type).size() > 1
                ? of(type).stream()
                        .skip(1)
                        .filter(t -> t != Proxy.class)
                        .findFirst()
                        .orElse(type)
                : type;
    }

    /** The types of the name-binding annotations among these. */
    public static Set<Class<?>> nameBindings(Annotation[] annotations) {
        return Arrays.stream(annotations)
                .<Class<?>>map(Annotation::annotationType)
                .filter(type -> type.isAnnotationPresent(NameBinding.class))
                .collect(Collectors.toSet());
    }

    /** Each method that the class has, followed by those that it overrides. */
    public static Collection<List<Method>> overrideChains(Class<?> type) {
        Map<String, List<Method>> chains = new TreeMap<>();
        for (Class<?> declaring : of(type)) {
            for (Method method : declaring.getDeclaredMethods()) {
                if (!method.isSynthetic()) {
                    String signature = method.getName()
                            + Arrays.stream(method.getGenericParameterTypes())
                                    .map(parameter -> Generics.erase(Generics.resolve(parameter, type)))
                                    .toList();
                    chains.computeIfAbsent(signature, unused -> new ArrayList<>())
                            .add(method);
                }
            }
        }
        return chains.values();
    }
}
