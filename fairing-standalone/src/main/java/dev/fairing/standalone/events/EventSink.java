package dev.fairing.standalone.events;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.engine.Call;
import dev.fairing.core.engine.Route;
import dev.fairing.core.engine.Suspension;
import dev.fairing.standalone.request.RequestState;
import dev.fairing.standalone.request.Spool;
import jakarta.ws.rs.container.CompletionCallback;
import jakarta.ws.rs.sse.OutboundSseEvent;
import jakarta.ws.rs.sse.SseEventSink;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reply of a resource method that sends events. Its head goes out with the first event, or when the method returns.
 * Until then the method can still fail as any other does.
 */
final class EventSink implements SseEventSink {
    private static final Logger LOG = LoggerFactory.getLogger(EventSink.class);

    private final Call call;
    private final EventFormat format;
    private final EventQueue queue;

    /** Whoever sets this decides the reply: the stream, or the method's failure. */
    private final AtomicBoolean decided = new AtomicBoolean();

    EventSink(Call call, EventFormat format) {
        this.call = call;
        this.format = format;
        this.queue = new EventQueue(call.exchange());
    }

    /** Calls the resource method. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void serve(Route.Step invocation) {
        // The engine is done with the request once the head is out, but the method and the stream are not.
        Spool spool = RequestState.of(call).spool();
        spool.hold();
        Suspension suspension = call.suspend();
        suspension.whenDisconnected(this::lost);
        suspension.register((CompletionCallback) unmapped -> {
            if (!queue.isOpen()) {
                queue.fail(new IOException("The request was answered without an event stream"));
            }
        });
        CompletionStage<?> method;
        try {
            invocation.run(call);
            method =
                    call.result() instanceof CompletionStage<?> later ? later : CompletableFuture.completedFuture(null);
        } catch (Throwable failure) {
            method = CompletableFuture.failedFuture(failure);
        }
        method.whenComplete((unused, failure) -> {
            queue.closure.whenComplete((closed, cause) -> spool.release());
            if (failure == null) {
                begin();
            } else {
                methodFailed(failure);
            }
        });
    }

    private void methodFailed(Throwable failure) {
        if (decided.compareAndSet(false, true)) {
            queue.fail(failure);
            call.suspend().resume(failure);
        } else if (queue.hasFailed()) {
            LOG.debug("A resource method failed after its event stream had", failure);
        } else {
            LOG.error("A resource method failed after its event stream had begun", failure);
            if (!queue.isClosed()) {
                queue.fail(failure);
            }
        }
    }

    private void begin() {
        if (decided.compareAndSet(false, true) && !call.suspend().resumeWith(new EventReply(call, this, queue))) {
            lost();
        }
    }

    private void lost() {
        queue.fail(new IOException("The client is gone"));
    }

    @Override
    public CompletionStage<?> send(OutboundSseEvent event) {
        requireNonNull(event, "event");
        if (isClosed()) {
            throw new IllegalStateException("The event sink is closed");
        }
        byte[] bytes;
        try {
            bytes = format.encode(event);
        } catch (IOException | RuntimeException e) {
            return unwritable(e);
        }
        begin();
        return queue.add(bytes, call.exchange().mayBlock());
    }

    /** It is logged too, as few callers look at the stage. */
    static CompletionStage<?> unwritable(Exception cause) {
        LOG.error("The data of an event could not be written", cause);
        return CompletableFuture.failedFuture(cause);
    }

    /** Sends an encoded event, and never waits for the client. */
    CompletionStage<?> offer(byte[] event) {
        if (!isClosed()) {
            begin();
        }
        return queue.add(event, false);
    }

    /** For a stream with no end of its own, which would keep a stopping server for its whole grace period. */
    void closeAtStop() {
        call.exchange().onStop(this::close);
    }

    CompletionStage<Void> closure() {
        return queue.closure;
    }

    @Override
    public boolean isClosed() {
        return queue.isClosed();
    }

    /** It does not begin the stream: a try-with-resources closes the sink before its failure can be mapped. */
    @Override
    public void close() {
        queue.close();
    }
}
