package dev.fairing.standalone.kotlin;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Route;
import dev.fairing.standalone.linking.Surrounding;
import dev.fairing.standalone.request.RequestState;
import java.util.concurrent.CompletableFuture;
import kotlin.ResultKt;
import kotlin.Unit;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.ContinuationInterceptor;
import kotlin.coroutines.CoroutineContext;
import kotlin.coroutines.intrinsics.IntrinsicsKt;
import org.jspecify.annotations.Nullable;

/**
 * One call of a Kotlin {@code suspend} function. It is loaded only for such a function, so others need no Kotlin.
 *
 * <p>After a suspension the function goes on on a worker and in its request's scope, since it may block as any resource
 * may, and the thread that wakes it may be a timer's or an event loop.
 */
public final class Coroutine implements Continuation<Object> {
    private final CompletableFuture<@Nullable Object> outcome = new CompletableFuture<>();
    private final CoroutineContext context;

    private Coroutine(Call call) {
        context = new OnWorkers(call);
    }

    /** The source of the function's last argument. */
    public static Surrounding source() {
        return new Surrounding() {
            @Override
            public Object get(Call call) {
                return new Coroutine(call);
            }

            @Override
            public Route.Step around(Route.Step invocation, int index) {
                return call -> {
                    Coroutine coroutine = (Coroutine) requireNonNull(call.arguments()[index]);
                    // The function may go on on another thread before this one has returned from it.
                    RequestState.of(call).spool();
                    invocation.run(call);
                    call.result(
                            IntrinsicsKt.getCOROUTINE_SUSPENDED().equals(call.result())
                                    ? coroutine.outcome
                                    : valueOf(call.result()));
                };
            }
        };
    }

    private static @Nullable Object valueOf(@Nullable Object result) {
        return result instanceof Unit ? null : result;
    }

    @Override
    public CoroutineContext getContext() {
        return context;
    }

    @Override
    public void resumeWith(@Nullable Object result) {
        try {
            ResultKt.throwOnFailure(result);
            outcome.complete(valueOf(result));
        } catch (Throwable failure) {
            outcome.completeExceptionally(failure);
        }
    }

    private static final class OnWorkers extends AbstractCoroutineContextElement implements ContinuationInterceptor {
        private final Call call;

        OnWorkers(Call call) {
            super(ContinuationInterceptor.Key);
            this.call = call;
        }

        @Override
        public <T> Continuation<T> interceptContinuation(Continuation<? super T> rest) {
            return new Continuation<>() {
                @Override
                public CoroutineContext getContext() {
                    return rest.getContext();
                }

                @Override
                public void resumeWith(Object result) {
                    call.exchange().resume(() -> call.session().runInScope(() -> rest.resumeWith(result)));
                }
            };
        }

        @Override
        public void releaseInterceptedContinuation(Continuation<?> continuation) {}
    }
}
