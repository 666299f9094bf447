package dev.fairing.netty.request;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.StoredBody;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request of a {@link Carrier}, from its admission until its {@link RequestLife} says that it is over. The handler's
 * thread calls it, and it passes all work on the wire to the loop's queue, or borrows the loop while that queue is empty.
 * It uses the queue even on the loop, where a direct call could overtake what another thread has queued for the same reply.
 */
public final class NettyExchange extends RequestFacts {
    static final String OVERLOADED = "The server is overloaded";

    private static final Logger LOG = LoggerFactory.getLogger(NettyExchange.class);

    final ReplyOutput reply;

    /** Null if the request has no body. */
    public final @Nullable BodyInput input;

    private final Carrier carrier;
    private final Loop loop;
    private final RequestLife life = new RequestLife();
    private final QueueMemory.Share waiting;

    /** The heap was full at a step that this request needs, so that the loop's next sweep has to drop it. */
    private volatile boolean lost;

    // Only the loop touches these.
    private boolean queued;
    private boolean ended;
    private boolean disconnected;
    private @Nullable Runnable onDisconnect;
    private @Nullable Runnable onStop;

    // Only the handler touches these.
    private @Nullable BodyOutput output;
    private boolean sent;

    NettyExchange(Carrier carrier, RequestHead request, long startNanos, int headBytes) {
        super(carrier.peer, request, startNanos, headBytes, carrier.loop.listener);
        this.carrier = carrier;
        this.loop = carrier.loop;
        this.reply = carrier.outputFor(this);
        this.input = request.bodyLength == 0 || request.refusal != null
                ? null
                : new BodyInput(carrier, request, reply::sendContinue, this::outOfMemory);
        this.waiting = loop.memory.addHead(request, headBytes);
    }

    @Override
    public InputStream body() {
        return input == null ? InputStream.nullInputStream() : input;
    }

    @Override
    public boolean isBodyReady() {
        return input == null || input.isReady();
    }

    @Override
    public void whenBodyReady(Runnable task) {
        loop.later(input == null ? task : () -> input.whenReady(task));
    }

    @Override
    public List<Map.Entry<String, String>> trailers() {
        return input == null ? List.of() : input.trailers;
    }

    @Override
    public boolean mayBlock() {
        return !Loop.onAnyEventLoop();
    }

    @Override
    public void dispatch(Runnable task) {
        life.expectTask();
        loop.run(() -> {
            queued = loop.offer(() -> runFirst(task));
            if (!queued) {
                loop.warnings.warn(Warnings.Kind.QUEUE, loop.workers.limit() + " workers");
                cutOff(503, OVERLOADED);
            }
        });
    }

    @Override
    public void dispatchNonBlocking(Runnable task) {
        life.expectTask();
        if (input == null) {
            loop.later(() -> runOnLoop(task));
        } else {
            input.whenBuffered(() -> runOnLoop(task), () -> dispatch(task));
        }
    }

    private void runOnLoop(Runnable task) {
        try {
            runFirst(task);
        } finally {
            // An interrupt that one request leaves behind is not meant for the next.
            Thread.interrupted();
        }
    }

    /** A request that has had its 503 while it waited is not run. */
    private void runFirst(Runnable task) {
        waiting.giveBack();
        if (!life.begin()) {
            return;
        }
        try {
            task.run();
            if (life.taskReturned()) {
                loop.soon(this::end);
            }
        } catch (Throwable failure) {
            fail(failure);
        }
    }

    /** The handler has thrown, so that nobody else may be left to end the request. */
    void fail(Throwable failure) {
        lost = true;
        String message = ErrorReplies.logUnexpected(LOG, failure);
        // Behind a reply that the handler has sent already, which stands.
        loop.later(() -> {
            if (!cutOff(500, message)) {
                stopWaitingForHandler();
                reply.abort();
            }
            lost = false;
        });
    }

    boolean isLost() {
        return lost;
    }

    @Override
    public void hold() {
        life.hold();
    }

    @Override
    public void release() {
        if (life.release()) {
            loop.soon(this::end);
        }
    }

    private void outOfMemory() {
        carrier.refuseForMemory(request);
        if (carrier.current == this) {
            cutOff(503, OVERLOADED);
        }
    }

    /** On the loop. Answers in the handler's place, and returns false if the reply has begun. */
    boolean cutOff(int status, String message) {
        if (reply.hasBegun()) {
            return false;
        }
        stopWaitingForHandler();
        if (input != null) {
            input.discard();
        }
        disconnected();
        byte[] body = ErrorReplies.body(status, message);
        reply.send(ResponseHead.of(status, "Content-Type", "application/json"), body, body.length, true);
        return true;
    }

    /** On the loop, when the connection has been dropped. */
    void giveUp() {
        disconnected();
        stopWaitingForHandler();
        reply.giveUp(503);
    }

    /** It also makes up for an end that was due, but could not be passed to the loop while the heap was full. */
    private void stopWaitingForHandler() {
        if (life.cutOff() || reply.isOut()) {
            end();
        }
    }

    @Override
    public boolean hasBegun() {
        return life.hasBegun();
    }

    @Override
    public boolean wasCutOff() {
        return life.wasCutOff();
    }

    @Override
    public void resume(Runnable task) {
        loop.workers.execute(task);
    }

    @Override
    public Future<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return loop.executor.schedule(() -> resume(task), delay, unit);
    }

    @Override
    public void onDisconnect(Runnable task) {
        loop.run(() -> {
            onDisconnect = task;
            if (disconnected) {
                tellOfDisconnect();
            }
        });
    }

    public boolean isSuspended() {
        return onDisconnect != null;
    }

    /** A client that leaves with its whole reply has not disconnected. */
    public void disconnected() {
        if (!reply.isOut()) {
            disconnected = true;
            tellOfDisconnect();
        }
    }

    private void tellOfDisconnect() {
        if (onDisconnect != null) {
            resume(onDisconnect);
            onDisconnect = null;
        }
    }

    @Override
    public void onStop(Runnable task) {
        loop.run(() -> {
            onStop = task;
            if (loop.draining()) {
                stopping();
            }
        });
    }

    void stopping() {
        if (onStop != null) {
            resume(onStop);
            onStop = null;
        }
    }

    @Override
    public void sendInterim(int status, ResponseHead fields) {
        loop.later(() -> reply.sendInterim(status, fields));
    }

    @Override
    public void send(ResponseHead head, byte[] body, int length) {
        sendWhole(head, body, length, true);
    }

    @Override
    public void sendUnmeasured(ResponseHead head, byte[] body, int length) {
        sendWhole(head, body, length, false);
    }

    private void sendWhole(ResponseHead head, byte[] body, int length, boolean measured) {
        loop.soon(() -> {
            try {
                reply.send(head, body, length, measured);
            } catch (RuntimeException | Error unwritten) {
                lost = true;
                throw unwritten;
            }
        });
        sent = true;
    }

    /** A file is read by the kernel or not at all here, since reading it would block the loop. */
    @Override
    public boolean canSend(StoredBody body) {
        return carrier.isPlainSocket() || !(body instanceof StoredBody.InFile);
    }

    @Override
    public boolean sendStored(ResponseHead head, StoredBody body) {
        if (!canSend(body)) {
            return false;
        }
        sent = true;
        loop.later(() ->
                new StoredSender(loop, reply, body, carrier.isPlainSocket() ? carrier.channel : null).start(head));
        return true;
    }

    @Override
    public BodyOutput stream(ResponseHead head) {
        return openOutput(() -> reply.start(head));
    }

    @Override
    public BodyOutput streamWithFirstWrite(ResponseHead head) {
        return openOutput(() -> {
            if (!reply.begin(head)) {
                carrier.channel.flush();
            }
        });
    }

    private BodyOutput openOutput(Runnable beginning) {
        loop.later(beginning);
        output = new BodyOutput(carrier, reply);
        return output;
    }

    @Override
    public void waitForClient(boolean wait) {
        requireNonNull(output).waits = wait;
    }

    @Override
    public void whenCaughtUp(Runnable task) {
        requireNonNull(output).whenCaughtUp(() -> resume(task));
    }

    @Override
    public void abort() {
        if (!sent) {
            loop.later(reply::abort);
        }
    }

    /** On the loop. The reply is written, or never will be. */
    void replyOut() {
        if (life.replyOut()) {
            end();
        } else {
            carrier.replyOut(reply.reusable);
        }
    }

    /** On the loop. The request is over. */
    private void end() {
        if (ended) {
            return;
        }
        tidyUp();
        if (reply.reusable) {
            loop.afterWrites(this::report);
        } else {
            // Before the requests that the close leaves unserved.
            report();
        }
        carrier.requestOver(reply.reusable, endNanos);
    }

    /** For a pipelined request whose connection closed before its turn. */
    public void reportUnserved() {
        tidyUp();
        report();
    }

    private void tidyUp() {
        ended = true;
        endNanos = System.nanoTime();
        carrier.peer.replies++;
        if (input != null) {
            input.discard();
        }
        // The workers' queue holds a request until its turn, even one that has been answered.
        if (!queued) {
            waiting.giveBack();
        }
    }

    @Override
    public @Nullable String responseHeader(String name) {
        return reply.header(name);
    }

    @Override
    public int status() {
        return reply.status();
    }

    @Override
    public long bodyBytes() {
        return reply.bytesSent();
    }
}
