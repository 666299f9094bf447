package dev.fairing.standalone.binding;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.engine.Call;
import dev.fairing.core.reflection.Generics;
import dev.fairing.standalone.kotlin.Coroutine;
import dev.fairing.standalone.kotlin.Nullness;
import dev.fairing.standalone.linking.ValueSource;
import dev.fairing.standalone.model.Problems;
import dev.fairing.standalone.model.ResourceMethod;
import dev.fairing.standalone.request.EntityReader;
import dev.fairing.standalone.request.RequestState;
import jakarta.ws.rs.BadRequestException;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.ProcessingException;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.ResourceContext;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.ext.ParamConverterProvider;
import jakarta.ws.rs.sse.SseEventSink;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Links what is made anew for each request: the arguments of methods, and instances of resources and bean parameters. */
public final class Binder {
    private interface Injection {
        void into(Object instance, Call call) throws Throwable;
    }

    private static final ValueSource UNLINKED = call -> {
        throw new IllegalStateException("This value could not be linked");
    };

    private final Contexts contexts;
    private final Converters converters = new Converters();
    private final ParamBinder params = new ParamBinder(converters);
    private final Map<Class<?>, ValueSource> requestedInstances = new ConcurrentHashMap<>();
    private final Map<Class<?>, Injection> requestedInjections = new ConcurrentHashMap<>();

    public Binder(Contexts contexts) {
        this.contexts = contexts;
        contexts.addPerRequest(ResourceContext.class, request -> new Resources(request.call()));
    }

    /** Providers are added by priority, before anything is linked. */
    public void addConverters(ParamConverterProvider provider) {
        converters.add(provider);
    }

    /**
     * Gives a source for each parameter of a method.
     *
     * @param root whether the method's own templates are the only ones, so that a wrong variable name is certain
     */
    public List<ValueSource> arguments(ResourceMethod method, boolean root, Problems problems) {
        List<ValueSource> sources = new ArrayList<>();
        int entities = 0;
        Nullness nullness = Nullness.of(method.handling());
        for (int i = 0; i < method.annotated().getParameterCount(); i++) {
            Type type = Generics.resolve(method.annotated().getGenericParameterTypes()[i], method.resourceClass());
            Slot slot = Slot.of(
                    method.name(),
                    type,
                    method.annotated().getParameterAnnotations()[i],
                    method.annotated(),
                    method.resourceClass());
            if (root) {
                checkVariable(slot, method, problems);
            }
            if (slot.raw() == SseEventSink.class && slot.has(Context.class) && method.httpMethod() != null) {
                checkSink(method, problems);
                sources.add(contexts.events.sinks());
            } else if (slot.isInjected()) {
                checkScalaDefault(slot, method, i, problems);
                sources.add(required(value(slot, List.of(), problems), slot, nullness.ofParameter(i), problems));
            } else if (method.httpMethod() == null) {
                problems.add(
                        slot.where(),
                        "a sub-resource locator cannot take a body or suspend",
                        "Annotate parameter " + (i + 1) + ", or give the method an HTTP method");
            } else if (method.suspends() && i == method.annotated().getParameterCount() - 1) {
                sources.add(Coroutine.source());
            } else if (slot.has(Suspended.class) || slot.raw() == AsyncResponse.class) {
                if (!slot.has(Suspended.class) || slot.raw() != AsyncResponse.class) {
                    problems.add(
                            slot.where(),
                            "@Suspended and AsyncResponse go together",
                            "Declare it as @Suspended AsyncResponse");
                }
                sources.add(Call::suspend);
            } else if (++entities > 1) {
                problems.add(
                        slot.where(),
                        "several parameters have no annotation, and only one can be the body",
                        "Add @QueryParam or another annotation to parameter " + (i + 1));
            } else {
                sources.add(required(entity(slot), slot, nullness.ofParameter(i), problems));
            }
        }
        return sources;
    }

    private static void checkSink(ResourceMethod method, Problems problems) {
        long replies = Arrays.stream(method.handling().getParameterTypes())
                .filter(type -> type == SseEventSink.class || type == AsyncResponse.class)
                .count();
        if (replies > 1 || (method.returnType() != void.class && method.returnType() != Void.class)) {
            problems.add(
                    method.name(),
                    "its SseEventSink is its reply, so it can have no other",
                    "Make it void, with one sink and no AsyncResponse");
        }
    }

    /** Scala keeps a default in a method of its own, which only a Scala caller uses. */
    private static void checkScalaDefault(Slot slot, ResourceMethod method, int index, Problems problems) {
        String name = method.handling().getName() + "$default$" + (index + 1);
        Param param = Param.of(slot.annotations());
        if (param != null
                && !slot.has(DefaultValue.class)
                && Stream.of(method.resourceClass().getMethods())
                        .anyMatch(each -> each.getName().equals(name))) {
            problems.add(
                    slot.where(), "the Scala default of " + param + " would never be used", "Give it a @DefaultValue");
        }
    }

    /** Kotlin would meet a null with a NullPointerException, though the fault is the client's. */
    private static ValueSource required(ValueSource source, Slot slot, Nullness.Kind kind, Problems problems) {
        if (kind == Nullness.Kind.NULLABLE || kind == Nullness.Kind.NULLABLE_WITH_DEFAULT) {
            return source;
        }
        Param param = Param.of(slot.annotations());
        if (kind == Nullness.Kind.DEFAULTED && param != null && !slot.has(DefaultValue.class)) {
            problems.add(
                    slot.where(), "the Kotlin default of " + param + " would never be used", "Give it a @DefaultValue");
        }
        String message = param == null ? "The request needs a body" : param + " is required";
        return call -> {
            Object value = source.get(call);
            if (value == null) {
                throw new BadRequestException(message);
            }
            return value;
        };
    }

    /** Whether a parameter with these annotations is the request's body. */
    public static boolean isEntity(Annotation[] annotations) {
        Slot slot = Slot.of("", Object.class, annotations);
        return !slot.isInjected() && !slot.has(Suspended.class);
    }

    private static void checkVariable(Slot slot, ResourceMethod method, Problems problems) {
        PathParam variable = slot.find(PathParam.class);
        List<String> names = Stream.of(method.classPath(), method.methodPath())
                .flatMap(path -> path.names().stream())
                .toList();
        if (variable != null
                && !names.contains(variable.value())
                && !slot.has(DefaultValue.class)
                && slot.raw() != Optional.class) {
            problems.add(
                    slot.where(),
                    "its path has no variable {" + variable.value() + "}",
                    names.isEmpty() ? "Add it to the @Path" : "Add it to the @Path, or name one of " + names);
        }
    }

    private static ValueSource entity(Slot slot) {
        EntityReader reader = new EntityReader(slot.raw(), slot.type(), slot.annotations());
        boolean primitive = slot.raw().isPrimitive();
        return call -> {
            Object entity = RequestState.of(call).body().read(reader);
            if (entity == null && primitive) {
                throw new BadRequestException("The request needs a body");
            }
            return entity;
        };
    }

    public ValueSource instances(Class<?> type, Problems problems) {
        return instances(type, List.of(), problems);
    }

    /** @param within the bean parameters that are being linked around this one */
    private ValueSource instances(Class<?> type, List<Class<?>> within, Problems problems) {
        List<Class<?>> nesting = Stream.concat(within.stream(), Stream.of(type)).toList();
        InjectionPoints.Creator creator = InjectionPoints.creator(type, Slot::isInjected, problems);
        Injection injection = injection(type, nesting, problems);
        if (creator == null) {
            return UNLINKED;
        }
        List<ValueSource> sources = creator.slots().stream()
                .map(slot -> value(slot, nesting, problems))
                .toList();
        return call -> {
            @Nullable Object[] arguments = new Object[sources.size()];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = sources.get(i).get(call);
            }
            Object instance = (Object) creator.handle().invokeExact(arguments);
            injection.into(instance, call);
            return instance;
        };
    }

    private Injection injection(Class<?> type, List<Class<?>> nesting, Problems problems) {
        List<InjectionPoints.Point> points = InjectionPoints.members(type, problems);
        List<ValueSource> sources = points.stream()
                .map(point -> value(point.slot(), nesting, problems))
                .toList();
        return (instance, call) -> {
            for (int i = 0; i < points.size(); i++) {
                points.get(i).setter().invokeExact(instance, sources.get(i).get(call));
            }
        };
    }

    private ValueSource value(Slot slot, List<Class<?>> nesting, Problems problems) {
        List<Param> named = Param.all(slot.annotations());
        ValueSource source = null;
        if (named.size() > 1) {
            problems.add(slot.where(), "one value cannot come from all of " + named, "Keep one of the annotations");
        } else if (named.size() == 1) {
            source = params.bind(slot, named.get(0), problems);
        } else if (slot.has(Context.class)) {
            source = contexts.perRequest(slot, problems);
        } else if (nesting.contains(slot.raw())) {
            problems.add(
                    slot.where(),
                    "the @BeanParam " + slot.raw().getSimpleName() + " contains itself",
                    "Break the cycle");
        } else {
            source = instances(slot.raw(), nesting, problems);
        }
        return source == null ? UNLINKED : source;
    }

    /** The {@link ResourceContext} of one request. A class is linked when it is first asked for. */
    private final class Resources implements ResourceContext {
        private final Call call;

        Resources(Call call) {
            this.call = call;
        }

        @Override
        public <T> T getResource(Class<T> type) {
            ValueSource source = Problems.linkOnce(requestedInstances, type, problems -> instances(type, problems));
            return type.cast(supply(source));
        }

        @Override
        public <T> T initResource(T resource) {
            Injection injection = Problems.linkOnce(
                    requestedInjections,
                    resource.getClass(),
                    problems -> injection(resource.getClass(), List.of(), problems));
            supply(current -> {
                injection.into(resource, current);
                return resource;
            });
            return resource;
        }

        private Object supply(ValueSource source) {
            try {
                return requireNonNull(source.get(call));
            } catch (RuntimeException | Error e) {
                throw e;
            } catch (Throwable e) {
                throw new ProcessingException(e);
            }
        }
    }
}
