package dev.fairing.standalone.linking;

import dev.fairing.cache.routes.CachedRoute;
import dev.fairing.core.engine.Filters;
import dev.fairing.core.engine.Route;
import dev.fairing.standalone.model.ResourceMethod;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A resource method or locator with all that has been chosen for it.
 *
 * @param instance gives the resource; null in a sub-resource, whose locator has
 * @param calling may wrap the step that calls the method
 * @param filters of a locator, only the request filters are used. They run before it
 */
public record Endpoint(
        ResourceMethod method,
        @Nullable ValueSource instance,
        List<ValueSource> arguments,
        UnaryOperator<Route.Step> calling,
        Filters filters,
        Checks checks,
        @Nullable CachedRoute cached) {}
