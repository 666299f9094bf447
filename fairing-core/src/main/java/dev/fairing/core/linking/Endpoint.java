package dev.fairing.core.linking;

import dev.fairing.core.engine.Filters;
import dev.fairing.core.model.ResourceMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A resource method or locator with all that has been chosen for it.
 *
 * @param instance gives the resource; null in a sub-resource, whose locator has
 * @param checksUsers whether the server enforces {@code @RolesAllowed} on its route
 */
public record Endpoint(
        ResourceMethod method,
        @Nullable ValueSource instance,
        List<ValueSource> arguments,
        Filters filters,
        Checks checks,
        boolean checksUsers) {}
