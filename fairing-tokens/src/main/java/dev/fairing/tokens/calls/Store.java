package dev.fairing.tokens.calls;

import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Where stocks are kept. But for {@link #close}, only the service's event loop calls it. */
public interface Store extends AutoCloseable {
    /** The key on which the health check sends its request. */
    String HEALTH_KEY = "fairing-health";

    /** Finishes the call now or later, or leaves it to its deadline. The calls of one key take effect in order. */
    void run(Call call);

    /** Why a call has had no answer. */
    default String delay() {
        return "The store has not answered";
    }

    /** What has gone wrong in the last seconds. Any thread may ask. */
    Optional<String> fault();

    Map<String, LongSupplier> meters();

    @Override
    default void close() {}
}
