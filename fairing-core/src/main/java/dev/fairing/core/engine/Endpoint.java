package dev.fairing.core.engine;

import dev.fairing.core.model.ResourceMethod;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A resource method or locator with all that its host has chosen for it.
 *
 * @param instance gives the resource; null in a sub-resource, whose locator has
 * @param entityOf turns a result into the entity or {@link Response} that it stands for
 */
public record Endpoint(
        ResourceMethod method,
        @Nullable ValueSource instance,
        List<ValueSource> arguments,
        Filters filters,
        Checks checks,
        UnaryOperator<Object> entityOf) {}
