package dev.fairing.standalone.binding;

import dev.fairing.core.reflection.Names;
import dev.fairing.standalone.model.Problems;
import jakarta.ws.rs.core.Context;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Makes and injects the objects that serve all requests: providers, and resources that are not made for each. */
public final class Singletons {
    private final Contexts contexts;
    private final Map<Class<?>, Object> created = new ConcurrentHashMap<>();
    private final Set<Object> injected =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

    public Singletons(Contexts contexts) {
        this.contexts = contexts;
    }

    /** The given instance, or the one instance of the given class, with its {@code @Context} members set. */
    public @Nullable Object prepare(Object component, Problems problems) {
        Class<?> type = component instanceof Class<?> named ? named : component.getClass();
        return problems.unlessClassIsMissing(
                        type, () -> Optional.ofNullable(injected(component, problems)), Optional.empty())
                .orElse(null);
    }

    private @Nullable Object injected(Object component, Problems problems) {
        Object instance = component instanceof Class<?> type
                ? created.computeIfAbsent(type, unused -> create(type, problems))
                : component;
        if (instance != null && injected.add(instance)) {
            InjectionPoints.members(instance.getClass(), problems).forEach(point -> inject(instance, point, problems));
        }
        return instance;
    }

    private @Nullable Object create(Class<?> type, Problems problems) {
        InjectionPoints.Creator creator = InjectionPoints.creator(type, slot -> slot.has(Context.class), problems);
        if (creator == null) {
            return null;
        }
        try {
            Object[] arguments = creator.slots().stream()
                    .map(slot -> contexts.forSingleton(slot, problems))
                    .toArray();
            return (Object) creator.handle().invokeExact(arguments);
        } catch (Throwable e) {
            problems.add(
                    Names.of(type) + "#<init>", "it threw " + e, "Correct the constructor, or register an instance");
            return null;
        }
    }

    private void inject(Object instance, InjectionPoints.Point point, Problems problems) {
        if (point.slot().wantsRequestData()) {
            problems.add(
                    point.slot().where(),
                    "one instance serves all requests, so it cannot hold the data of one",
                    "Make it a method parameter, or register the class instead of an instance");
            return;
        }
        try {
            point.setter().invokeExact(instance, contexts.forSingleton(point.slot(), problems));
        } catch (Throwable e) {
            problems.add(point.slot().where(), "it threw " + e, "Correct the setter");
        }
    }
}
