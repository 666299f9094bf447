package dev.fairing.standalone.linking;

import dev.fairing.cache.routes.CachedRoute;
import dev.fairing.core.engine.Route;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.standalone.model.ResourceMethod;
import dev.fairing.standalone.response.WriterChoices;
import dev.fairing.standalone.routing.PathTemplate;
import dev.fairing.standalone.routing.Routable;
import jakarta.ws.rs.core.MediaType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An endpoint as the router finds it and the engine runs it. */
final class LinkedRoute implements Routable {

    final Endpoint endpoint;
    final ResourceMethod method;
    final Route route;
    final List<String> variables;
    final RouteName name;
    final WriterChoices writers;

    LinkedRoute(Endpoint endpoint, Endpoints source) {
        this.endpoint = endpoint;
        this.method = endpoint.method();
        this.variables = Stream.concat(classPath().names().stream(), methodPath().names().stream())
                .toList();
        this.name = new RouteName(
                Objects.requireNonNullElse(httpMethod(), "*"), template().isEmpty() ? "/" : template());
        this.writers = source.writers(produces());

        List<Route.Step> needed = new ArrayList<>();
        if (!endpoint.arguments().isEmpty()) {
            needed.add(bind(endpoint.arguments().toArray(ValueSource[]::new)));
        }
        Checks.OfArguments check = endpoint.checks().arguments();
        if (check != null) {
            needed.add(call -> check.check(call.resource(), call.arguments()));
        }
        Route.Step calling = checked(invocation(endpoint));
        CachedRoute cached = endpoint.cached();
        needed.add(
                cached == null
                        ? calling
                        : call -> {
                            if (!cached.answers(call, new WireFacts(call))) {
                                calling.run(call);
                            }
                        });
        this.route = new Route(endpoint.filters(), needed, method.nonBlocking() && cached == null);
    }

    private Route.Step checked(Route.Step invocation) {
        Checks.OfResult check = endpoint.checks().result();
        return check == null || httpMethod() == null
                ? invocation
                : call -> {
                    invocation.run(call);
                    // What a stage completes with is checked when the reply is made.
                    if (!call.isSuspended() && !(call.result() instanceof CompletionStage<?>)) {
                        check.check(call.resource(), call.result());
                    }
                };
    }

    /** A continuation is the last argument and so goes innermost, where the others see its result as a stage. */
    private static Route.Step invocation(Endpoint endpoint) {
        Route.Step step =
                endpoint.calling().apply(Route.invoking(endpoint.method().handling()));
        for (int i = endpoint.arguments().size() - 1; i >= 0; i--) {
            if (endpoint.arguments().get(i) instanceof Surrounding surrounding) {
                step = surrounding.around(step, i);
            }
        }
        return step;
    }

    private static Route.Step bind(ValueSource[] sources) {
        return call -> {
            @Nullable Object[] arguments = new Object[sources.length];
            for (int i = 0; i < sources.length; i++) {
                arguments[i] = sources[i].get(call);
            }
            call.arguments(arguments);
        };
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
