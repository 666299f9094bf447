package dev.fairing.core.engine;

import dev.fairing.core.exchange.RouteName;
import dev.fairing.core.model.Handles;
import dev.fairing.core.model.ResourceMethod;
import dev.fairing.core.routing.PathTemplate;
import dev.fairing.core.routing.Routable;
import jakarta.ws.rs.core.MediaType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A linked resource method or locator: only the steps that it needs, with every choice already made. */
final class Route implements Routable {
    /** One step from a matched request to the method's result. */
    @FunctionalInterface
    interface Step {
        void run(Call call) throws Throwable;
    }

    final Endpoint endpoint;
    final ResourceMethod method;
    final Step[] steps;
    final List<String> variables;
    final RouteName name;
    final WriterChoices writers;

    Route(Endpoint endpoint, Host host) {
        this.endpoint = endpoint;
        this.method = endpoint.method();
        this.variables = Stream.concat(classPath().names().stream(), methodPath().names().stream())
                .toList();
        this.name = new RouteName(
                Objects.requireNonNullElse(httpMethod(), "*"), template().isEmpty() ? "/" : template());
        this.writers = new WriterChoices(host, produces());

        List<Step> needed = new ArrayList<>();
        if (!endpoint.arguments().isEmpty()) {
            needed.add(bind(endpoint.arguments().toArray(ValueSource[]::new)));
        }
        Checks.OfArguments check = endpoint.checks().arguments();
        if (check != null) {
            needed.add(call -> check.check(call.resource(), call.arguments));
        }
        needed.add(invoke(method.handling()));
        this.steps = needed.toArray(Step[]::new);
    }

    private static Step bind(ValueSource[] sources) {
        return call -> {
            @Nullable Object[] arguments = new Object[sources.length];
            for (int i = 0; i < sources.length; i++) {
                arguments[i] = sources[i].get(call);
            }
            call.arguments = arguments;
        };
    }

    private static Step invoke(Method method) {
        MethodHandle handle = Handles.of(method)
                .asSpreader(Object[].class, method.getParameterCount())
                .asType(MethodType.methodType(Object.class, Object.class, Object[].class));
        return call -> call.result = (Object) handle.invokeExact(call.resource(), call.arguments);
    }

    /** The path of the method within its root resource or sub-resource, which may be empty. */
    String template() {
        return classPath().toString() + methodPath();
    }

    @Override
    public PathTemplate classPath() {
        return method.classPath();
    }

    @Override
    public PathTemplate methodPath() {
        return method.methodPath();
    }

    @Override
    public @Nullable String httpMethod() {
        return method.httpMethod();
    }

    @Override
    public List<MediaType> consumes() {
        return method.consumes();
    }

    @Override
    public List<MediaType> produces() {
        return method.produces();
    }
}
