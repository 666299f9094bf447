package dev.fairing.dropwizard.direct;

import dev.fairing.content.coding.WholeGzip;
import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.StoredBody;
import dev.fairing.dropwizard.bridge.JettyFields;
import dev.fairing.dropwizard.jersey.Destination;
import dev.fairing.dropwizard.lanes.DirectRoute;
import dev.fairing.dropwizard.lanes.Lane;
import dev.fairing.dropwizard.lanes.Lanes;
import dev.fairing.dropwizard.lanes.Target;
import dev.fairing.dropwizard.servlet.DirectAccess;
import dev.fairing.dropwizard.servlet.ServletExchange;
import dev.fairing.netty.request.WireExchange;
import java.io.InputStream;
import java.util.Arrays;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Attributes;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ExceptionUtil;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request on the direct lane, from its admission to its log line. It takes the place of Jetty's HTTP channel: it
 * gives the request to Jetty's servlet context or straight to the engine, and is the callback that the context completes.
 */
final class DirectCall implements DirectAccess, Callback, ExchangeListener {
    private static final Logger LOG = LoggerFactory.getLogger(DirectCall.class);

    private final DirectLane lane;
    private final WireExchange wire;
    private final DirectRequest request;
    private final DirectRoute route;
    private final Progress progress = new Progress();

    /** Whether the reply depends on the request's Accept-Encoding. */
    private final boolean varies;

    private final long startNanos;

    private DirectResponse response;
    private @Nullable Arrival arrival;

    /** The thread of the first task, while that runs. */
    private @Nullable Thread firstThread;

    private @Nullable ContextStay aside;
    private @Nullable Destination destination;
    private Lane taken = Lane.DIRECT;

    /** Whether Jetty's context waits to hear of the request's end. */
    private boolean inContext;

    private @Nullable Throwable failure;

    /** How long the first task took, if the request outlived it. */
    private long dispatchNanos = -1;

    DirectCall(DirectLane lane, DirectRequest request, DirectRoute route) {
        this.lane = lane;
        this.wire = request.wire;
        this.request = request;
        this.route = route;
        this.startNanos = lane.lanes.cache().isEmpty() ? 0 : System.nanoTime();
        this.response = new DirectResponse(lane, request);
        this.destination = route.target().lookup().destination();
        this.varies = lane.gzip.varies(wire.method(), route.canonicalPath());
    }

    void start(Lanes.Linked linked) {

        wire.reportTo(this);
        wire.hold();
        if (route.entersContext()) {
            dispatch(this::runContext);
        } else {
            linked.engine().handle(ServletExchange.onShortCut(this, linked));
        }
    }

    @Override
    public void dispatch(Runnable task) {
        if (route.nonBlocking()) {
            wire.dispatchNonBlocking(() -> runFirst(task));
        } else {
            wire.dispatch(() -> runFirst(task));
        }
    }

    private void runFirst(Runnable task) {
        ClassLoader loader = lane.context.getClassLoader();
        if (loader != null) {
            Thread.currentThread().setContextClassLoader(loader);
        }
        lane.metrics.dispatchBegun();
        firstThread = Thread.currentThread();
        try {
            task.run();
        } finally {
            firstThread = null;
            lane.metrics.dispatchEnded();
            if (!response.hasLastWrite()) {
                dispatchNanos = elapsedNanos();
            }
            if (aside != null) {
                aside.leave();
            }
            if (progress.returned()) {
                finish();
            }
        }
    }

    @Override
    public void enterContext(Arrival late) {
        arrival = late;
        runContext();
    }

    @Override
    public boolean enterContextAside(Arrival late) {
        if (!Thread.currentThread().equals(firstThread) || response.hasLastWrite()) {
            return false;
        }
        aside = new ContextStay(late);
        aside.enter(this::enterContext);
        return true;
    }

    @Override
    public void noteUseOfServletObjects() {
        Lanes.Linked linked = lane.lanes.linked();
        if (linked != null) {
            linked.host().noteUseOfServletObjects(route.target().lookup());
        }
    }

    private void runContext() {
        // Code that wants a servlet object after its reply has gone gets one, but there is nothing left to complete.
        inContext = !response.hasLastWrite();
        request.revealTo(this);
        Request customized = request.customized();
        try {
            boolean handled = lane.traced
                    ? lane.connector.getServer().handle(customized, response, this)
                    : handleInContext(customized, response, this);
            if (!handled) {
                Response.writeError(customized, response, this, HttpStatus.NOT_FOUND_404);
            }
        } catch (Throwable thrown) {
            failed(thrown);
        }
    }

    boolean handleInContext(Request seen, Response reply, Callback done) throws Exception {
        return varies
                ? lane.gzip.handle(lane.context, seen, reply, done, request.wireStream())
                : lane.context.handle(seen, reply, done);
    }

    @Override
    public boolean send(ResponseHead head, byte[] body, int length, boolean isLong) {
        boolean odd =
                (head.declaredLength() >= 0 && head.declaredLength() != length) || (length > 0 && !head.allowsBody());
        boolean compressed = isCompressed(head, length);
        if (odd || length > Exchange.MAX_ONE_WRITE || mayBeTooLarge(head) || (compressed && !lane.gzip.isQuick())) {
            return false;
        }
        ResponseHead whole = lane.heads.complete(head, request.replyFields(), varies);
        // Jersey gives no length to an entity that has outgrown its buffer.
        boolean measured = !isLong || head.declaredLength() >= 0;
        if (compressed) {
            byte[] packed = WholeGzip.compress(body, 0, length);
            sendWhole(DirectGzip.marked(whole), packed, packed.length, measured);
        } else {
            sendWhole(whole, isLong ? Arrays.copyOf(body, length) : body, length, measured);
        }
        return true;
    }

    private void sendWhole(ResponseHead head, byte[] body, int length, boolean measured) {
        if (measured) {
            response.sentWhole(head, length);
            JettyFields.send(wire, head, body, length);
        } else {
            response.sentUnmeasured(head, length);
            wire.sendUnmeasured(head, body, length);
        }
        complete();
    }

    @Override
    public boolean canSendStored(ResponseHead head, StoredBody body) {
        return wire.canSend(body) && !mayBeTooLarge(head) && !isCompressed(head, body.length());
    }

    private boolean mayBeTooLarge(ResponseHead head) {
        return lane.heads.mayBeTooLarge(head, inContext ? response.getHeaders() : request.replyFields());
    }

    private boolean isCompressed(ResponseHead head, long length) {
        return varies && lane.gzip.compresses(request, head, length);
    }

    @Override
    public void sendStored(@Nullable ResponseHead head, StoredBody body) {
        ResponseHead whole = head == null
                ? request.wireStream().headOf(response.getStatus(), response.getHeaders())
                : lane.heads.complete(head, request.replyFields(), varies);
        response.sentWhole(whole, body.length());

        wire.sendStored(whole, body);
        if (!inContext) {
            complete();
        }
    }

    /** Jetty's context has finished with the request. */
    @Override
    public void succeeded() {
        Throwable unsent = response.headFailure();
        if (unsent != null) {
            failed(unsent);
        } else if (response.hasLastWrite()) {
            complete();
        } else {
            response.end(this);
        }
    }

    /** The first failure gets Jetty's error page, unless the reply has begun or the application asks for none. */
    @Override
    public void failed(Throwable cause) {
        boolean first = failure == null;
        failure = cause;
        if (first
                && !response.hasReachedTransport()
                && !ExceptionUtil.hasAssociated(cause, Request.Handler.AbortException.class)) {
            response = response.replacement();
            Response.writeError(request, response, this, cause);
        } else {
            request.wireStream().abort(cause);
            complete();
        }
    }

    @Override
    public InvocationType getInvocationType() {
        return InvocationType.NON_BLOCKING;
    }

    private void complete() {
        if (progress.complete()) {
            finish();
        }
    }

    /** The application has finished. The logs that may block are written before the request is over. */
    private void finish() {
        boolean logs = !wire.wasCutOff() && progress.claimLog();
        if (!logs || !DirectLog.hasSlowLines(lane)) {
            release();
        } else if (wire.mayBlock()) {
            logAndRelease();
        } else {
            wire.resume(this::logAndRelease);
        }
    }

    private void logAndRelease() {
        try {
            DirectLog.writeSlowLines(lane, request, response);
        } catch (RuntimeException e) {
            LOG.error("A request could not be logged", e);
        } finally {
            release();
        }
    }

    private void release() {
        try {
            tidyUp();
        } finally {
            wire.release();
        }
    }

    /** The request is over. If the application has not finished with it, the transport's status is the true one. */
    @Override
    public void onFinished(FinishedExchange finished) {
        if (progress.claimLog()) {
            count(finished.status(), finished.durationNanos());
            DirectLog.writeCutOff(lane, request, finished);
        } else {
            count(response.getStatus(), finished.durationNanos());
            DirectLog.writeFastLines(lane, request, response, finished.durationNanos());
        }
    }

    /** Deletes uploaded parts, and has the context recycle the request's servlet objects. */
    private void tidyUp() {
        if (!inContext) {
            return;
        }
        MultiPartFormData.Parts parts = wire.bodyLength() == 0 ? null : MultiPartFormData.getParts(request);
        if (parts != null) {
            parts.close();
        }
        // A thread that is still in one of those objects must not meet the connection's next request there.
        boolean inUse = request.failWaiting();
        if (failure == null) {
            request.stream().succeeded();
            if (!inUse) {
                request.release();
            }
        } else {
            request.stream().failed(failure);
        }
    }

    private void count(int status, long nanos) {
        if (wire.hasBegun()) {
            lane.lanes.count(destination, taken);
            lane.metrics.noLongerActive();
        } else {
            lane.lanes.countRefused();
        }
        lane.metrics.requestEnded(wire.method(), status, dispatchNanos < 0 ? nanos : dispatchNanos, nanos);
    }

    private long elapsedNanos() {
        return System.nanoTime() - wire.startNanos();
    }

    @Override
    public @Nullable Arrival takeArrival() {
        Arrival late = arrival;
        arrival = null;
        return late;
    }

    @Override
    public void reached(@Nullable Destination end, Lane finalLane) {
        destination = end;
        taken = finalLane;
    }

    @Override
    public WireExchange wire() {
        return wire;
    }

    @Override
    public Target target() {
        return route.target();
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean isAsSent(Request seen) {
        Request customized = request.customized();
        return seen.getHttpURI() == customized.getHttpURI()
                && seen.getHeaders() == customized.getHeaders()
                && seen.getMethod().equals(wire.method());
    }

    @Override
    public Request request() {
        return request.customized();
    }

    @Override
    public long startNanos() {
        return startNanos;
    }

    @Override
    public boolean mayCompress() {
        return varies && DirectGzip.acceptsGzip(request);
    }

    @Override
    public HttpFields headers() {
        return request.customized().getHeaders();
    }

    @Override
    public InputStream body() {
        return wire.bodyLength() == 0 ? wire.body() : request.wireStream().body();
    }

    @Override
    public Attributes attributes() {
        return request;
    }

    @Override
    public boolean isSecure() {
        return request.customized().isSecure();
    }
}
