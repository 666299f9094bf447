package dev.fairing.dropwizard.bridge;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.netty.request.BodyOutput;
import dev.fairing.netty.request.WireExchange;
import dev.fairing.shaded.io.netty.util.concurrent.FastThreadLocalThread;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.http.Trailers;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.jspecify.annotations.Nullable;

/**
 * The body and the reply of one request, as Jetty's stream. Neither a read nor a write waits for the client. As on Jetty's
 * own connector, a callback that does not block is run by the event loop, and any other by Jetty's thread pool.
 *
 * <p>The exception is a thread whose interrupt flag is set. It waits here, because Jetty would fail its wait at once even
 * where its own socket would not have made it wait at all.
 */
public class WireStream implements HttpStream {
    private static final int CHUNK_SIZE = 16 * 1024;

    private static final String TOO_LARGE = "Response Header Fields Too Large";
    private static final AtomicLong IDS = new AtomicLong();

    private final long id = IDS.getAndIncrement();
    private final WireExchange wire;
    private final HttpConfiguration http;
    private final Executor pool;
    private final WireBody body;

    /** The callback of the write that waits for the client. Whoever takes it completes it. */
    private final AtomicReference<@Nullable Callback> pending = new AtomicReference<>();

    /** A committed head that waits to leave together with its body. Whoever takes it sends it. */
    private final AtomicReference<@Nullable ResponseHead> heldHead = new AtomicReference<>();

    private boolean holdsHead;
    private boolean bodyEnded;

    /** Whether the event loop is running the callback of a write, which may begin the next. */
    private boolean inCallback;

    private @Nullable Supplier<HttpFields> trailers;
    private volatile boolean committed;
    private volatile boolean over;
    private volatile @Nullable BodyOutput out;

    public WireStream(WireExchange wire, HttpConfiguration http, Executor pool) {
        this.wire = wire;
        this.http = http;
        this.pool = pool;
        this.body = new WireBody(wire.body());
    }

    /** The same bytes that {@link #read} gives. */
    public final WireBody body() {
        return body;
    }

    @Override
    public String getId() {
        return Long.toString(id);
    }

    @Override
    public Content.@Nullable Chunk read() {
        if (bodyEnded) {
            return Content.Chunk.EOF;
        }
        if (!wire.isBodyReady() && !Thread.currentThread().isInterrupted()) {
            return null;
        }
        try {
            byte[] bytes = new byte[Math.max(1, Math.min(body.available(), CHUNK_SIZE))];
            int count = body.read(bytes);
            bodyEnded = count < 0;
            return bodyEnded ? lastChunk() : Content.Chunk.from(ByteBuffer.wrap(bytes, 0, count), false);
        } catch (IOException e) {
            return Content.Chunk.from(e, true);
        }
    }

    private Content.Chunk lastChunk() {
        if (wire.trailers().isEmpty()) {
            return Content.Chunk.EOF;
        }
        HttpFields.Mutable fields = HttpFields.build();
        wire.trailers().forEach(field -> fields.add(field.getKey(), field.getValue()));
        return new Trailers(fields.asImmutable());
    }

    /** The direct lane has no channel to tell, and calls {@link #whenReadable} itself. */
    @Override
    public void demand() {}

    /** Once a read would give something, asks for the task that waits for that, and runs it. */
    public final void whenReadable(Supplier<@Nullable Runnable> reader) {
        wire.whenBodyReady(() -> {
            Runnable task = over ? null : reader.get();
            if (task != null) {
                runOffLoopIfItBlocks(Invocable.getInvocationType(task), task);
            }
        });
    }

    private void runOffLoopIfItBlocks(InvocationType type, Runnable task) {
        if (type == InvocationType.NON_BLOCKING) {
            task.run();
        } else {
            pool.execute(task);
        }
    }

    /** The transport discards what is left. */
    @Override
    public @Nullable Throwable consumeAvailable() {
        return null;
    }

    @Override
    public void prepareResponse(HttpFields.Mutable headers) {}

    @Override
    public void send(
            MetaData.Request request,
            MetaData.@Nullable Response response,
            boolean last,
            @Nullable ByteBuffer given,
            Callback callback) {
        ByteBuffer content = given == null ? BufferUtil.EMPTY_BUFFER : given;
        boolean done;
        try {
            done = (response == null ? sendHeldHead(last, content) : begin(response, last, content))
                    || writeSome(content, last, mustFinish());
        } catch (IOException | RuntimeException e) {
            callback.failed(asJettys(e));
            return;
        }
        if (done) {
            callback.succeeded();
        } else {
            pending.set(callback);
            writeRestLater(content, last);
        }
    }

    /** An event loop of Fairing's that is in the application's code would wait for itself if the write were left pending. */
    private boolean mustFinish() {
        Thread thread = Thread.currentThread();
        return thread instanceof FastThreadLocalThread ? !inCallback : thread.isInterrupted();
    }

    /** Sends a head, and returns whether the write is done with that. */
    private boolean begin(MetaData.Response response, boolean last, ByteBuffer content) {
        if (response.getStatus() < 200) {
            // The transport sends 100 Continue itself, when the body is first asked for.
            if (response.getStatus() != HttpStatus.CONTINUE_100) {
                wire.sendInterim(response.getStatus(), headOf(200, response.getHttpFields()));
            }
            content.position(content.limit());
            return true;
        }
        ResponseHead head = headOf(response.getStatus(), response.getHttpFields());
        committed = true;
        trailers = response.getTrailersSupplier();
        if (holdsHead && trailers == null && !last && !content.hasRemaining()) {
            heldHead.set(head);
            return true;
        }
        boolean needsChunks = trailers != null && response.getHttpVersion() == HttpVersion.HTTP_1_1;
        return sendHead(needsChunks ? head.withLength(-1) : head, last, content);
    }

    /** Lets a head that is committed with no content wait for the next write, which saves a system call and a wake-up. */
    public final void holdHead() {
        holdsHead = true;
    }

    /** Returns whether the write is done with that. */
    private boolean sendHeldHead(boolean last, ByteBuffer content) {
        ResponseHead head = heldHead.getAndSet(null);
        return head != null && sendHead(head, last, content);
    }

    /** Returns whether the whole reply has gone with it. */
    private boolean sendHead(ResponseHead head, boolean last, ByteBuffer content) {
        if (last && trailers == null && content.remaining() <= Exchange.MAX_ONE_WRITE) {
            byte[] bytes = BufferUtil.toArray(content);
            content.position(content.limit());
            if (holdsHead && bytes.length > 0) {
                wire.sendUnmeasured(head, bytes, bytes.length);
            } else {
                JettyFields.send(wire, head, bytes, bytes.length);
            }
            return true;
        }
        out = content.hasRemaining() ? wire.streamWithFirstWrite(head) : wire.stream(head);
        return false;
    }

    /** The client gets the head that was committed, and then sees that the reply is torn. */
    private void tear() {
        sendHeldHead(false, BufferUtil.EMPTY_BUFFER);
        wire.abort();
    }

    /** Returns whether all has been written. */
    private boolean writeSome(ByteBuffer content, boolean last, boolean all) throws IOException {
        BodyOutput open = out;
        if (open == null) {
            if (!committed) {
                // Jetty then sends its error page.
                throw new HttpException.RuntimeException(500, TOO_LARGE);
            }
            return true;
        }
        if (all) {
            open.write(content);
        } else if (!open.offer(content)) {
            return false;
        }
        if (last) {
            HttpFields fields = trailers == null ? null : trailers.get();
            open.close(headOf(200, fields == null ? HttpFields.EMPTY : fields));
        }
        return true;
    }

    private void writeRestLater(ByteBuffer content, boolean last) {
        requireNonNull(out).whenCaughtUp(() -> {
            try {
                if (pending.get() == null) {
                    return;
                }
                if (!writeSome(content, last, false)) {
                    writeRestLater(content, last);
                    return;
                }
            } catch (IOException | RuntimeException e) {
                completePending(callback -> callback.failed(asJettys(e)));
                return;
            }
            completePending(Callback::succeeded);
        });
    }

    /** On the event loop. */
    private void completePending(Consumer<Callback> outcome) {
        Callback callback = pending.getAndSet(null);
        if (callback != null) {
            inCallback = true;
            try {
                runOffLoopIfItBlocks(callback.getInvocationType(), () -> outcome.accept(callback));
            } finally {
                inCallback = false;
            }
        }
    }

    private static Exception asJettys(Exception failure) {
        return failure instanceof IOException ? new EofException(failure) : failure;
    }

    /** Throws if the headers are too large to be sent. */
    public final ResponseHead headOf(int status, HttpFields headers) {
        ResponseHead head = JettyFields.headOf(status, headers);
        if (JettyFields.sizeOf(head) > Math.max(http.getResponseHeaderSize(), http.getMaxResponseHeaderSize())) {
            throw new HttpException.RuntimeException(500, TOO_LARGE);
        }
        return head;
    }

    /** Whether a write waits for the client. */
    public final boolean isWriting() {
        return pending.get() != null;
    }

    /** Tears the reply, and fails a write that waits for the client. */
    public final void abort(Throwable cause) {
        Callback callback = pending.getAndSet(null);
        tear();
        if (callback != null) {
            callback.failed(cause);
        }
    }

    @Override
    public Runnable cancelSend(Throwable cause, Callback callback) {
        pending.set(null);
        return () -> {
            tear();
            callback.failed(cause);
        };
    }

    @Override
    public long getIdleTimeout() {
        return 0;
    }

    @Override
    public void setIdleTimeout(long millis) {}

    @Override
    public boolean isCommitted() {
        return committed;
    }

    /** Jetty has finished with the request. A reply that has not ended by now never will. */
    @Override
    public void succeeded() {
        over = true;
        tear();
    }

    @Override
    public void failed(Throwable failure) {
        over = true;
        tear();
    }
}
