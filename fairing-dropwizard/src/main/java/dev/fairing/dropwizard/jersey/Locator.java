package dev.fairing.dropwizard.jersey;

import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.glassfish.jersey.server.internal.process.RequestProcessingContext;
import org.glassfish.jersey.server.model.ResourceMethod;

/** A sub-resource locator. Jersey calls it and builds the model of what it returns; that model is then linked once. */
final class Locator implements Node {
    private static final MethodHandle APPLY =
            Internals.method(Internals.ROUTING + "Router", "apply", RequestProcessingContext.class);
    private static final int MAX_REMEMBERED = 64;

    final Destination destination;
    private final Object router;
    private final Instances instances;
    private final JerseyRuntime runtime;
    private final Pins pins;
    private final MethodHandle continuation;
    private final Map<Object, Node> linked = new ConcurrentHashMap<>();

    Locator(Object handlerRouter, JerseyRuntime runtime, Pins pins, String template) {
        this.router = Internals.field(handlerRouter, "next");
        this.runtime = runtime;
        this.pins = pins;
        ResourceMethod model = Internals.field(router, "locatorModel", ResourceMethod.class);
        this.instances = new Instances(model.getInvocable().getHandler(), runtime);
        this.destination = new Destination(model, template, List.of(), pins, runtime);
        this.continuation = Internals.method(Internals.ROUTING + "Router$Continuation", "next");
    }

    /** Calls the locator, and returns the routes of its sub-resource. */
    Node locate(RequestProcessingContext context) throws Throwable {
        instances.enter(context.routingContext());
        Object next = ((Iterable<?>) (Object) continuation.invokeExact(Internals.call(APPLY, router, context)))
                .iterator()
                .next();
        Node node = linked.get(next);
        if (node == null) {
            if (linked.size() >= MAX_REMEMBERED) {
                linked.clear();
            }
            node = Node.link(next, runtime, pins, "");
            linked.put(next, node);
        }
        return node;
    }

    @Override
    public void collect(List<Destination> into) {
        into.add(destination);
    }
}
