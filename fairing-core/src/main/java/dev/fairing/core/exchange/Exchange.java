package dev.fairing.core.exchange;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One request and its reply, as a transport offers them to the engine.
 *
 * <p><b>Threads.</b> The transport calls {@link ExchangeHandler#handle} on a thread that may be an event loop. From
 * then on one thread at a time uses the exchange, and whoever hands it to another thread does so safely; {@link
 * #dispatch} and {@link #resume} do. {@link #resume}, {@link #schedule} and {@link #mayBlock} may be called by any
 * thread at any time.
 *
 * <p><b>Buffers.</b> {@link #send} takes over its array, which the caller must not change afterwards. The streams copy,
 * so their callers keep theirs. The transport frees whatever is left of the request body.
 *
 * <p><b>The reply.</b> It is ended once: by {@link #send}, by closing the stream of {@link #stream}, or by {@link
 * #abort}. The transport frames it, and leaves the body out where HTTP allows none. If the handler or its first task
 * throws before that, the transport answers 500, or cuts off a reply that has begun.
 *
 * <p><b>The end.</b> A request is <em>over</em> when its reply is out, its first task has returned, and a {@link #hold}
 * has been released. Until then its body can be read, the next request on its connection waits, and so does a stop.
 * Then the transport tells its {@link ExchangeListener}. An overload, or a stop whose grace period has passed, ends a
 * request without waiting for the handler. The request line and headers stay readable afterwards.
 *
 * <p><b>Disconnects.</b> When the client is gone, reading the body and writing to the stream throw {@link
 * IOException}, at once if they were waiting, and {@link #send} does nothing more than end the reply.
 */
public interface Exchange {
    /** A longer body is sent in pieces, so that a client that stalls does not keep a copy of it all alive. */
    int MAX_ONE_WRITE = 64 * 1024;

    String method();

    /** The path as it was sent, undecoded. It starts with a slash. */
    String path();

    /** The query as it was sent, undecoded and without the question mark. */
    @Nullable
    String query();

    String scheme();

    /** The host and port that the client asked for, or the server's own if it named none. */
    String authority();

    /** The first value of a header, whose name is matched in any letter case. */
    @Nullable
    String header(String name);

    /** Every value of a header, one for each line on which it was sent. */
    List<String> headers(String name);

    void forEachHeader(BiConsumer<String, String> action);

    /**
     * The request body, which is read from the client only as fast as it is read from here. Reading waits for the
     * client, and throws {@link RequestBodyException} if the body does not arrive whole.
     */
    InputStream body();

    /** Whether the calling thread may wait, which an event loop may not. */
    boolean mayBlock();

    /** Runs the task where it may block. If the server is overloaded it answers 503 instead, and drops the task. */
    void dispatch(Runnable task);

    /**
     * Runs a task that does not block, on the event loop, once the whole request body is in memory. A body too large
     * for that turns this into {@link #dispatch}. Only {@link ExchangeHandler#handle} may call it.
     */
    void dispatchNonBlocking(Runnable task);

    /**
     * Keeps the request from being over until {@link #release}, for work that goes on after the first task. Call it
     * before that task returns. A second call adds nothing.
     */
    void hold();

    /** The handler has finished with a request that it has held. Any thread may call it, and more than once. */
    void release();

    /** Runs a later part of a request that was already admitted, where it may block. It is never refused. */
    void resume(Runnable task);

    /** Runs the task after a delay, as {@link #resume} does. */
    Future<?> schedule(Runnable task, long delay, TimeUnit unit);

    /** Runs the task, as {@link #resume} does, if the connection is or gets lost before the reply is out. */
    void onDisconnect(Runnable task);

    /** Runs a stretch of the handler's work on this thread, with what the transport keeps in thread-locals for the request. */
    default void within(Runnable stretch) {
        stretch.run();
    }

    /** Names the matched route for logs and metrics. */
    void route(RouteName route);

    /** Names the authenticated user for logs. */
    void user(String name);

    /** Sends a whole reply. It never waits for the client on an event loop. */
    void send(ResponseHead head, byte[] body, int length);

    /** The longest reply that is worth collecting for {@link #sendLong}. It is more where the transport may compress it. */
    default int longestCollected() {
        return MAX_ONE_WRITE;
    }

    /**
     * Sends a whole reply that was too long to be held back for an error. Unlike {@link #send}, it leaves the array to the
     * caller, and may wait for the client. Returns false, with nothing sent, if the reply must go through {@link #stream}.
     */
    default boolean sendLong(ResponseHead head, byte[] body, int length) throws IOException {
        if (length <= MAX_ONE_WRITE) {
            send(head, Arrays.copyOf(body, length), length);
        } else {
            OutputStream out = stream(head.withLength(length));
            out.write(body, 0, length);
            out.close();
        }
        return true;
    }

    /**
     * Sends a whole reply without copying its body or waiting for the client.
     *
     * @return false, with nothing done, if this transport cannot send that body so
     */
    default boolean sendStored(ResponseHead head, StoredBody body) {
        return false;
    }

    /**
     * Sends the head of a reply whose body follows. Each write goes out at once and, if the thread {@link #mayBlock},
     * waits while the client is behind. Closing the stream ends the reply; if the head declared another length than
     * was written, it aborts.
     */
    OutputStream stream(ResponseHead head) throws IOException;

    /**
     * Whether writes to the stream wait for the client, as they do at first. A writer that turns this off must pace
     * itself by {@link #whenCaughtUp}. A transport that can only wait ignores it.
     */
    default void waitForClient(boolean wait) {}

    /** Runs the task, as {@link #resume} does, once a write to the stream would not have to wait. One task at a time. */
    default void whenCaughtUp(Runnable task) {
        resume(task);
    }

    /** Runs the task, as {@link #resume} does, if the server is or starts stopping. Any thread may call it. */
    default void onStop(Runnable task) {}

    /** Ends the reply so that the client cannot take it for complete. It does nothing to a reply that has ended. */
    void abort();
}
