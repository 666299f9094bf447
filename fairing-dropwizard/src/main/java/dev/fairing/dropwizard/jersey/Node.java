package dev.fairing.dropwizard.jersey;

import java.util.List;

/** A place in the tree that is linked from Jersey's routers: a choice by path, a choice of method, or a locator. */
sealed interface Node permits PathLevel, MethodSelector, Locator {
    /** Adds the methods and locators from here down, but not those of sub-resources. */
    void collect(List<Destination> into);

    static Node link(Object router, JerseyRuntime runtime, Pins pins, String template) {
        if (Internals.is(router, "PathMatchingRouter")) {
            return new PathLevel(Internals.elements(router, "acceptedRoutes", Object.class), runtime, pins, template);
        }
        if (Internals.is(router, "WildcardMethodSelectingRouter")
                || Internals.is(router, "OctetStreamMethodSelectingRouter")) {
            return new MethodSelector(router, runtime, pins, template);
        }
        if (Internals.is(router, "PushMethodHandlerRouter")) {
            return new Locator(router, runtime, pins, template);
        }
        if (router.getClass().getName().equals(Internals.ROUTING + "Routers$1")) {
            return new PathLevel(List.of(), runtime, pins, template);
        }
        throw new IllegalStateException(router.getClass().getName() + " is not a known router");
    }
}
