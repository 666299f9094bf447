package dev.fairing.netty;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.ErrorReplies;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.core.exchange.StoredBody;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request of a {@link Carrier}. The handler's thread calls it, and it passes all work on the wire to the loop. */
final class NettyExchange implements WireExchange, FinishedExchange {
    private static final Logger LOG = LoggerFactory.getLogger(NettyExchange.class);

    static final String OVERLOADED = "The server is overloaded";

    final RequestHead request;
    final ReplyOutput reply;

    /** Null if the request has no body. */
    final @Nullable BodyInput input;

    private final Carrier carrier;
    private final Loop loop;
    private final long startNanos;
    private final int headBytes;
    private final Turn turn;

    private volatile ExchangeListener listener;

    /** The first task or the write has thrown, so that nobody is left to end the exchange. */
    private volatile boolean lost;

    /** Null unless the server has reception steps. It is set before the handler sees the exchange. */
    private @Nullable Visit visit;

    private boolean queued;
    private boolean cutOff;
    private long endNanos;
    private @Nullable RouteName route;
    private @Nullable String user;
    private @Nullable Runnable onDisconnect;
    private @Nullable Runnable onStop;
    private @Nullable BodyOutput output;
    private boolean disconnected;
    private boolean sent;

    NettyExchange(Carrier carrier, RequestHead request, long startNanos, int headBytes) {
        this.carrier = carrier;
        this.loop = carrier.loop;
        this.request = request;
        this.startNanos = startNanos;
        this.headBytes = headBytes;
        this.listener = loop.listener;
        this.reply = carrier.outputFor(this);
        this.input = request.bodyLength == 0 || request.refusal != null
                ? null
                : new BodyInput(carrier, request, reply::sendContinue, this::outOfMemory);
        this.turn = new Turn(loop.memory, request, headBytes);
    }

    /** Runs the reception steps, and returns the reply that one of them gives in the handler's place. */
    @Nullable
    ResponseHead receive(List<Reception> steps) {
        Visit decided = new Visit(request);
        visit = decided;
        for (Reception step : steps) {
            step.receive(this, decided);
        }
        return decided.answer;
    }

    /** A head as it is sent. */
    ResponseHead completed(ResponseHead head) {
        return visit == null ? head : head.withDefaults(visit.replyHeaders);
    }

    @Override
    public void within(Runnable stretch) {
        if (visit == null || visit.scope == null) {
            stretch.run();
        } else {
            visit.scope.execute(stretch);
        }
    }

    @Override
    public String method() {
        return request.method;
    }

    @Override
    public String path() {
        return request.path;
    }

    @Override
    public @Nullable String query() {
        return request.query;
    }

    @Override
    public String scheme() {
        if (visit != null && visit.scheme != null) {
            return visit.scheme;
        }
        return carrier.peer.tls() == null ? "http" : "https";
    }

    @Override
    public String authority() {
        String named = request.authority;
        return named == null || named.isEmpty() ? NetUtil.toSocketAddressString(carrier.peer.local()) : named;
    }

    @Override
    public @Nullable String header(String name) {
        return request.headers.get(name);
    }

    @Override
    public List<String> headers(String name) {
        return request.headers.contains(name) ? request.headers.getAll(name) : List.of();
    }

    @Override
    public void forEachHeader(BiConsumer<String, String> action) {
        for (Iterator<Map.Entry<CharSequence, CharSequence>> all = request.headers.iteratorCharSequence();
                all.hasNext(); ) {
            Map.Entry<CharSequence, CharSequence> header = all.next();
            action.accept(header.getKey().toString(), header.getValue().toString());
        }
    }

    @Override
    public InputStream body() {
        return input == null ? InputStream.nullInputStream() : input;
    }

    @Override
    public boolean mayBlock() {
        return !Loop.onAnyEventLoop();
    }

    @Override
    public void dispatch(Runnable task) {
        loop.run(() -> {
            queued = loop.offer(() -> runFirst(task));
            if (!queued) {
                loop.warnings.warn(Warnings.Kind.QUEUE, loop.workers.limit() + " workers");
                cutOff(OVERLOADED);
            }
        });
    }

    /** A request that has had its 503 while it waited is not run. */
    private void runFirst(Runnable task) {
        if (!turn.begin()) {
            return;
        }
        try {
            task.run();
        } catch (Throwable failure) {
            // The heap may be full, so the loop is left to find this.
            if (!sent) {
                lost = true;
            }
            throw failure;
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

    boolean isLost() {
        return lost;
    }

    private void outOfMemory() {
        carrier.refuseForMemory(request);
        if (carrier.current == this) {
            cutOff(OVERLOADED);
        }
    }

    /** On the loop. Answers 503 in the handler's place, and returns false if the reply has begun. */
    boolean cutOff(String message) {
        if (reply.hasBegun()) {
            return false;
        }
        cutOff = true;
        turn.cancel();
        if (input != null) {
            input.discard();
        }
        byte[] body = ErrorReplies.body(503, message);
        reply.send(ResponseHead.of(503, "Content-Type", "application/json"), body, body.length);
        disconnected();
        return true;
    }

    /** On the loop, when the connection has been dropped. */
    void giveUp() {
        cutOff = true;
        turn.cancel();
        disconnected();
        reply.giveUp(503);
    }

    @Override
    public boolean hasBegun() {
        return turn.hasBegun();
    }

    @Override
    public boolean wasCutOff() {
        return cutOff;
    }

    @Override
    public void dispatchNonBlocking(Runnable task) {
        if (input == null) {
            loop.later(() -> runOnLoop(task));
        } else {
            input.whenBuffered(() -> runOnLoop(task), () -> dispatch(task));
        }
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
                disconnected();
            }
        });
    }

    boolean isSuspended() {
        return onDisconnect != null;
    }

    void disconnected() {
        disconnected = true;
        if (onDisconnect != null) {
            resume(onDisconnect);
            onDisconnect = null;
        }
    }

    @Override
    public void route(RouteName route) {
        this.route = route;
    }

    @Override
    public void user(String name) {
        user = name;
    }

    @Override
    public void send(ResponseHead head, byte[] body, int length) {
        // Even from the loop: a turn's writes cost less back to back than between its requests.
        loop.later(() -> {
            try {
                reply.send(head, body, length);
            } catch (OutOfMemoryError full) {
                lost = true;
                throw full;
            }
        });
        sent = true;
    }

    /** A file is read by the kernel or not at all here, since reading it would block the loop. */
    @Override
    public boolean canSend(StoredBody body) {
        return isPlainSocket() || !(body instanceof StoredBody.InFile);
    }

    private boolean isPlainSocket() {
        return carrier instanceof Http1Connection && carrier.peer.tls() == null;
    }

    @Override
    public boolean sendStored(ResponseHead head, StoredBody body) {
        if (!canSend(body)) {
            return false;
        }
        sent = true;
        loop.later(() -> new StoredSender(loop, reply, body, isPlainSocket() ? carrier.channel : null).start(head));
        return true;
    }

    @Override
    public OutputStream stream(ResponseHead head) {
        loop.run(() -> reply.start(head));
        output = new BodyOutput(carrier, reply);
        return output;
    }

    @Override
    public void waitForClient(boolean wait) {
        requireNonNull(output).waits = wait;
    }

    @Override
    public void whenCaughtUp(Runnable task) {
        requireNonNull(output).whenCaughtUp(task);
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
    public void abort() {
        if (!sent) {
            loop.run(reply::abort);
        }
    }

    @Override
    public int headBytes() {
        return headBytes;
    }

    @Override
    public long bodyLength() {
        return request.bodyLength;
    }

    @Override
    public long startNanos() {
        return startNanos;
    }

    @Override
    public Peer peer() {
        return carrier.peer;
    }

    @Override
    public void reportTo(ExchangeListener other) {
        listener = other;
    }

    private void report() {
        try {
            listener.onFinished(this);
            if (visit != null && visit.listener != null) {
                visit.listener.onFinished(this);
            }
        } catch (RuntimeException e) {
            LOG.error("A request could not be logged or measured", e);
        }
    }

    /** The reply is written, or never will be. */
    void finished(boolean reusable) {
        end();
        if (reusable) {
            // After the other writes of this turn, each of which leaves the caches cold.
            loop.later(this::report);
        } else {
            // Before the requests that the close leaves unserved.
            report();
        }
        carrier.finished(reusable, endNanos);
    }

    /** For a pipelined request whose connection closed before its turn. */
    void reportUnserved() {
        end();
        report();
    }

    private void end() {
        endNanos = System.nanoTime();
        carrier.peer.replies++;
        if (input != null) {
            input.discard();
        }
        // The workers' queue holds a request until its turn, even one that has been answered.
        if (!queued) {
            turn.stopCounting();
        }
    }

    @Override
    public String remoteAddress() {
        return visit != null && visit.client != null ? visit.client : carrier.peer.remoteAddress();
    }

    @Override
    public @Nullable String requestId() {
        return visit == null ? null : visit.requestId;
    }

    @Override
    public @Nullable String traceId() {
        return visit == null ? null : visit.traceId;
    }

    @Override
    public int localPort() {
        return carrier.peer.local().getPort();
    }

    @Override
    public String target() {
        return request.target;
    }

    @Override
    public String protocol() {
        return request.protocol;
    }

    @Override
    public @Nullable String requestHeader(String name) {
        return header(name);
    }

    @Override
    public @Nullable String responseHeader(String name) {
        return reply.header(name);
    }

    @Override
    public @Nullable String user() {
        return user;
    }

    @Override
    public @Nullable RouteName route() {
        return route;
    }

    @Override
    public int status() {
        return reply.status();
    }

    @Override
    public long bodyBytes() {
        return reply.bytesSent();
    }

    @Override
    public long startMillis() {
        return System.currentTimeMillis() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }

    @Override
    public long durationNanos() {
        return endNanos - startNanos;
    }
}
