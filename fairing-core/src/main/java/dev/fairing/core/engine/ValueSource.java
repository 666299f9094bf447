package dev.fairing.core.engine;

import org.jspecify.annotations.Nullable;

/** Gives an argument or a resource instance for a request. All choices were made when it was linked. */
@FunctionalInterface
public interface ValueSource {
    @Nullable
    Object get(Call call) throws Throwable;
}
