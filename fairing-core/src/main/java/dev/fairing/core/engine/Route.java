package dev.fairing.core.engine;

import dev.fairing.core.reflection.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;

/** A linked resource method: only the steps that it needs, with every choice already made. */
public final class Route {
    /** One step from a filtered request to {@link Call#result}. */
    @FunctionalInterface
    public interface Step {
        void run(Call call) throws Throwable;
    }

    final Filters filters;
    final boolean nonBlocking;
    private final Step[] steps;

    public Route(Filters filters, List<Step> steps, boolean nonBlocking) {
        this.filters = filters;
        this.steps = steps.toArray(Step[]::new);
        this.nonBlocking = nonBlocking;
    }

    /**
     * The step that calls a method of the call's resource with the call's arguments.
     *
     * @throws InaccessibleObjectException if its module does not let Fairing reach it
     */
    public static Step invoking(Method method) {
        MethodHandle handle = Handles.of(method)
                .asSpreader(Object[].class, method.getParameterCount())
                .asType(MethodType.methodType(Object.class, Object.class, Object[].class));
        return call -> call.result((Object) handle.invokeExact(call.resource(), call.arguments()));
    }

    public void run(Call call) throws Throwable {
        call.arguments(Call.NO_ARGUMENTS);
        for (Step step : steps) {
            step.run(call);
        }
    }
}
