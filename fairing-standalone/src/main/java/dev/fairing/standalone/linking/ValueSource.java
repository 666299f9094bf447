package dev.fairing.standalone.linking;

import dev.fairing.core.engine.Call;
import org.jspecify.annotations.Nullable;

/** Gives an argument or a resource instance for a request. All choices were made when it was linked. */
@FunctionalInterface
public interface ValueSource {
    @Nullable
    Object get(Call call) throws Throwable;
}
