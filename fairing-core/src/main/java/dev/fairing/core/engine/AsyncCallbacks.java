package dev.fairing.core.engine;

import static java.util.Objects.requireNonNull;

import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.CompletionCallback;
import jakarta.ws.rs.container.ConnectionCallback;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The callbacks registered with one {@link AsyncResponse}. One that fails does not keep the others from running. */
final class AsyncCallbacks {
    private static final Logger LOG = LoggerFactory.getLogger(AsyncCallbacks.class);

    private final Queue<Object> callbacks = new ConcurrentLinkedQueue<>();

    /** Takes a callback or its class, and returns the contracts that it fulfils. */
    Collection<Class<?>> add(Object given) {
        Object callback = requireNonNull(given, "callback") instanceof Class<?> type ? create(type) : given;
        callbacks.add(callback);
        return Stream.<Class<?>>of(CompletionCallback.class, ConnectionCallback.class)
                .filter(c -> c.isInstance(callback))
                .toList();
    }

    Map<Class<?>, Collection<Class<?>>> addAll(Object first, Object[] more) {
        Map<Class<?>, Collection<Class<?>>> contracts = new LinkedHashMap<>();
        for (Object given :
                Stream.concat(Stream.of(first), List.of(more).stream()).toList()) {
            contracts.put(given instanceof Class<?> type ? type : given.getClass(), add(given));
        }
        return contracts;
    }

    void completed(@Nullable Throwable unmapped) {
        tell(CompletionCallback.class, callback -> callback.onComplete(unmapped));
    }

    void disconnected(AsyncResponse response) {
        tell(ConnectionCallback.class, callback -> callback.onDisconnect(response));
    }

    private <T> void tell(Class<T> contract, Consumer<T> news) {
        for (Object callback : callbacks) {
            try {
                if (contract.isInstance(callback)) {
                    news.accept(contract.cast(callback));
                }
            } catch (RuntimeException e) {
                LOG.error("The callback {} failed", callback.getClass().getName(), e);
            }
        }
    }

    private static Object create(Class<?> type) {
        try {
            return type.getConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(type.getName() + " needs a public constructor without parameters", e);
        }
    }
}
