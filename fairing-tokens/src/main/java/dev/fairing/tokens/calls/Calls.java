package dev.fairing.tokens.calls;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fairing.shaded.io.netty.channel.EventLoop;
import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.stock.Answer;
import dev.fairing.tokens.stock.Command;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The requests in flight in a service or a client. It bounds their number, and ends each by its deadline. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Calls {
    public static final int MAX_PENDING = 100_000;

    /** Does the work, on the event loop. */
    public interface Worker {
        void start(Call call);

        /** Must finish a call that has reached its deadline. */
        void expire(Call call);

        /** Sees each result before its caller does, and those that come too late for their caller. */
        default void observe(Answer result, boolean late) {}
    }

    private final EventLoop loop;
    private final long timeoutNanos;
    private final Worker worker;
    private final AtomicInteger pending = new AtomicInteger();
    private final CompletableFuture<@Nullable Void> drained = new CompletableFuture<>();
    /** In the order of their deadlines, near enough. Finished calls are removed from the front. */
    private final Queue<Call> open = new ArrayDeque<>();

    private volatile boolean closing;
    private boolean timing;

    public Calls(EventLoop loop, Duration timeout, Worker worker) {
        this.loop = loop;
        this.timeoutNanos = timeout.toNanos();
        this.worker = worker;
    }

    /** From any thread. */
    public void send(Command request, Consumer<Answer> caller) {
        Call call = admit(request, caller);
        if (call != null) {
            loop.execute(() -> start(call));
        }
    }

    /** From the loop. The caller may hear before this returns. */
    public void run(Command request, Consumer<Answer> caller) {
        Call call = admit(request, caller);
        if (call != null) {
            start(call);
        }
    }

    private @Nullable Call admit(Command request, Consumer<Answer> caller) {
        String problem = request.problem();
        // Counted before "closing" is read, so that drain() either waits for it or has it refused.
        if (pending.incrementAndGet() <= MAX_PENDING && !closing && problem == null) {
            return new Call(this, request, System.nanoTime() + timeoutNanos, caller);
        }
        release();
        Answer refusal = problem != null
                ? Answer.failed(request, Outcome.INVALID, problem)
                : Answer.failed(
                        request,
                        Outcome.OVERLOADED,
                        closing ? "It is closing" : "There are " + MAX_PENDING + " requests in flight");
        worker.observe(refusal, false);
        caller.accept(refusal);
        return null;
    }

    private void start(Call call) {
        worker.start(call);
        if (!call.done) {
            open.add(call);
            time();
        }
    }

    private void time() {
        if (!timing && !open.isEmpty()) {
            timing = true;
            loop.schedule(this::expire, open.element().deadline - System.nanoTime(), NANOSECONDS);
        }
    }

    private void expire() {
        long now = System.nanoTime();
        while (!open.isEmpty() && open.element().deadline - now <= 0) {
            worker.expire(open.element());
        }
        timing = false;
        time();
    }

    void finish(Call call, Answer result) {
        worker.observe(result, call.done);
        if (!call.done) {
            call.done = true;
            while (!open.isEmpty() && open.element().done) {
                open.remove();
            }
            release();
            call.caller.accept(result);
        }
    }

    private void release() {
        if (pending.decrementAndGet() == 0 && closing) {
            drained.complete(null);
        }
    }

    public int pending() {
        return pending.get();
    }

    /** Refuses new requests, and waits for the others. */
    public void drain() {
        if (loop.inEventLoop()) {
            throw new IllegalStateException(
                    "close() would wait for ever in a result's callback. Call it from another thread");
        }
        closing = true;
        if (pending.get() > 0) {
            drained.join();
        }
    }
}
