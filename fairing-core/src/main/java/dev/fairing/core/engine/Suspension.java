package dev.fairing.core.engine;

import dev.fairing.core.exchange.RequestBodyException;
import jakarta.ws.rs.ServiceUnavailableException;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.ConnectionCallback;
import jakarta.ws.rs.container.TimeoutHandler;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A request whose reply comes later, through {@code @Suspended} or a {@link CompletionStage}.
 *
 * <p>Resuming, cancelling, timing out and losing the client may race. Exactly one of them leaves the suspended state,
 * and only that one touches the {@link Responder}.
 */
public class Suspension implements AsyncResponse {
    private static final Logger LOG = LoggerFactory.getLogger(Suspension.class);

    private enum State {
        SUSPENDED,
        RESUMED,
        CANCELLED
    }

    private final Call call;
    private final Responder responder;
    private final AtomicReference<State> state = new AtomicReference<>(State.SUSPENDED);
    private final AtomicReference<@Nullable Future<?>> timeout = new AtomicReference<>();
    private final AsyncCallbacks callbacks = new AsyncCallbacks();
    private volatile @Nullable TimeoutHandler timeoutHandler;
    private volatile @Nullable Runnable onDisconnect;

    public Suspension(Call call) {
        this.call = call;
        this.responder = call.responder;
        responder.whenFinished(callbacks::completed);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void follow(CompletionStage<?> stage) {
        stage.whenComplete((value, failure) -> {
            if (failure instanceof CancellationException) {
                cancel();
            } else if (failure != null) {
                resume(failure);
            } else {
                leave(State.RESUMED, () -> responder.respondWith(value));
            }
        });
    }

    /** The resource method has thrown, perhaps after another thread has already answered. */
    void fail(Throwable failure) {
        // A client that leaves during its upload both ends the request and fails the reading of its body.
        if (!leave(State.RESUMED, () -> responder.fail(failure)) && RequestBodyException.causing(failure) == null) {
            LOG.error("A resource method failed after its request was answered", failure);
        }
    }

    void disconnected() {
        leave(State.CANCELLED, () -> {
            callbacks.disconnected(this);
            responder.abandon();
        });
        Runnable action = onDisconnect;
        if (action != null) {
            action.run();
        }
    }

    /** For a host that learns of a lost client from a write that fails. */
    protected final void tellConnectionCallbacks() {
        callbacks.disconnected(this);
    }

    /** Unlike a {@link ConnectionCallback}, the action also runs if the client is lost after the reply has begun. */
    public void whenDisconnected(Runnable action) {
        onDisconnect = action;
    }

    /** Resumes with a reply that the caller has made, so that it can write the entity its own way. */
    public boolean resumeWith(Reply reply) {
        return leave(State.RESUMED, () -> responder.respond(reply));
    }

    @Override
    public boolean resume(@Nullable Object result) {
        return result instanceof Throwable failure
                ? resume(failure)
                : leave(State.RESUMED, () -> responder.respondWith(result));
    }

    @Override
    public boolean resume(Throwable failure) {
        return leave(State.RESUMED, () -> responder.fail(forMapping(failure)));
    }

    /** A host may wrap the application's failure here. Tracing agents watch {@code resume}, and must see it as it was. */
    protected Throwable forMapping(Throwable failure) {
        return failure;
    }

    @Override
    public boolean cancel() {
        return cancelWith(null);
    }

    @Override
    public boolean cancel(int retryAfter) {
        return cancelWith(retryAfter);
    }

    @Override
    public boolean cancel(Date retryAfter) {
        return cancelWith(retryAfter);
    }

    private boolean cancelWith(@Nullable Object retryAfter) {
        Response unavailable = Response.status(Response.Status.SERVICE_UNAVAILABLE)
                .header(HttpHeaders.RETRY_AFTER, retryAfter)
                .build();
        return leave(State.CANCELLED, () -> responder.respondWith(unavailable)) || isCancelled();
    }

    /** The reply is written by the calling thread, unless that is an event loop and the route might block it. */
    private boolean leave(State next, Runnable reply) {
        if (!state.compareAndSet(State.SUSPENDED, next)) {
            if (next == State.RESUMED) {
                call.session.answeredLate();
            }
            return false;
        }
        replaceTimeout(null);
        if (call.exchange().mayBlock() || call.isNonBlocking()) {
            call.session.runInScope(reply);
        } else {
            call.exchange().resume(() -> call.session.runInScope(reply));
        }
        return true;
    }

    @Override
    public boolean isSuspended() {
        return state.get() == State.SUSPENDED;
    }

    @Override
    public boolean isCancelled() {
        return state.get() == State.CANCELLED;
    }

    @Override
    public boolean isDone() {
        return !isSuspended();
    }

    @Override
    public boolean setTimeout(long time, TimeUnit unit) {
        if (!isSuspended()) {
            return false;
        }
        replaceTimeout(
                time <= NO_TIMEOUT
                        ? null
                        : call.exchange().schedule(() -> call.exchange().within(this::timedOut), time, unit));
        if (!isSuspended()) {
            replaceTimeout(null);
        }
        return true;
    }

    private void replaceTimeout(@Nullable Future<?> next) {
        Future<?> earlier = timeout.getAndSet(next);
        if (earlier != null) {
            earlier.cancel(false);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void timedOut() {
        Future<?> expired = timeout.get();
        TimeoutHandler handler = timeoutHandler;
        try {
            if (handler != null && isSuspended()) {
                handler.handleTimeout(this);
            }
            if (isSuspended() && timeout.get() == expired) {
                resume(new ServiceUnavailableException());
            }
        } catch (Throwable failure) {
            if (!resume(failure)) {
                LOG.error("A timeout handler failed after its request was answered", failure);
            }
        }
    }

    @Override
    public void setTimeoutHandler(TimeoutHandler handler) {
        timeoutHandler = handler;
    }

    @Override
    public Collection<Class<?>> register(Class<?> callback) {
        return callbacks.add(callback);
    }

    @Override
    public Map<Class<?>, Collection<Class<?>>> register(Class<?> callback, Class<?>... more) {
        return callbacks.addAll(callback, more);
    }

    @Override
    public Collection<Class<?>> register(Object callback) {
        return callbacks.add(callback);
    }

    @Override
    public Map<Class<?>, Collection<Class<?>>> register(Object callback, Object... more) {
        return callbacks.addAll(callback, more);
    }
}
