package dev.fairing.dropwizard.connector;

import static java.util.Objects.requireNonNull;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.core.exchange.StoredBody;
import dev.fairing.dropwizard.jersey.HostedExchange;
import dev.fairing.dropwizard.jersey.Lookup;
import dev.fairing.dropwizard.lanes.Lane;
import dev.fairing.dropwizard.servlet.ServletExchange;
import dev.fairing.dropwizard.servlet.Target;
import dev.fairing.netty.WireExchange;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.glassfish.jersey.internal.PropertiesDelegate;
import org.jspecify.annotations.Nullable;

/**
 * A request on the direct lane. It does what Dropwizard's handlers would for an ordinary reply. For anything else (an
 * error page, a head that may be too large, code that asks for a servlet object) it hands itself over: it enters
 * Jetty's chain after all, where no filter of the application's applies to it, and goes on as a servlet request.
 */
final class DirectExchange implements HostedExchange, ExchangeListener {
    private final DirectLane lane;
    private final WireExchange wire;
    private final Target target;
    private final DirectAttributes attributes;
    private final @Nullable ExchangeListener log;
    private final ScheduledExecutorService scheduler;
    private final InputStream body;
    /** Set by the first of the hand-over and the end, which race when a stop cuts the request off. */
    private final AtomicBoolean accountedFor = new AtomicBoolean();

    private volatile @Nullable ServletExchange handedOver;
    private volatile long dispatchNanos = -1;
    private DirectGzip.@Nullable Compressor compressor;
    private boolean replying;

    DirectExchange(
            DirectLane lane,
            WireExchange wire,
            Target target,
            boolean secure,
            @Nullable ExchangeListener log,
            ScheduledExecutorService scheduler) {
        this.lane = lane;
        this.wire = wire;
        this.target = target;
        this.attributes = new DirectAttributes(secure, wire.tlsSession(), this::asServlet);
        this.log = log;
        this.scheduler = scheduler;
        this.body = wire.bodyLength() == 0 ? wire.body() : JettyFailures.reading(wire.body());
        lane.metrics().requestBegun();
        wire.reportTo(this);
    }

    @Override
    public String method() {
        return wire.method();
    }

    @Override
    public String path() {
        return wire.path();
    }

    @Override
    public @Nullable String query() {
        return wire.query();
    }

    @Override
    public String scheme() {
        return target.request().getScheme();
    }

    @Override
    public String authority() {
        return target.request().getRawAuthority();
    }

    @Override
    public @Nullable String header(String name) {
        return wire.header(name);
    }

    @Override
    public List<String> headers(String name) {
        return wire.headers(name);
    }

    @Override
    public void forEachHeader(BiConsumer<String, String> action) {
        wire.forEachHeader((name, value) -> JettyFields.spell(name, value, action));
    }

    @Override
    public InputStream body() {
        return body;
    }

    @Override
    public URI baseUri() {
        return target.base();
    }

    @Override
    public URI requestUri() {
        return target.request();
    }

    @Override
    public Lookup lookup() {
        return target.lookup();
    }

    @Override
    public SecurityContext securityContext() {
        return attributes;
    }

    @Override
    public PropertiesDelegate properties() {
        return attributes;
    }

    @Override
    public boolean hasServletObjects() {
        return handedOver != null;
    }

    @Override
    public HttpServletRequest servletRequest() {
        return asServlet().servletRequest();
    }

    @Override
    public HttpServletResponse servletResponse() {
        return asServlet().servletResponse();
    }

    @Override
    public boolean mayBlock() {
        return wire.mayBlock();
    }

    @Override
    public void dispatch(Runnable task) {
        wire.dispatch(() -> lane.run(wire, task));
    }

    @Override
    public void dispatchNonBlocking(Runnable task) {
        wire.dispatchNonBlocking(() -> lane.run(wire, task));
    }

    @Override
    public void resume(Runnable task) {
        wire.resume(task);
    }

    @Override
    public Future<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return scheduler.schedule(task, delay, unit);
    }

    /** As on Jersey, a client that has left is noticed when its reply is written. */
    @Override
    public void onDisconnect(Runnable task) {}

    @Override
    public void route(RouteName route) {}

    @Override
    public void user(String name) {}

    @Override
    public void suspend() {
        dispatchNanos = System.nanoTime() - wire.startNanos();
    }

    @Override
    public void sendError(ResponseHead head) {
        throughJetty(servlet -> servlet.sendError(head));
    }

    @Override
    public void send(ResponseHead head, byte[] bytes, int length) {
        boolean odd =
                (head.declaredLength() >= 0 && head.declaredLength() != length) || (length > 0 && !head.allowsBody());
        if (handedOver != null || odd || lane.heads().mayBeTooLarge(head)) {
            throughJetty(servlet -> servlet.send(head, bytes, length));
            return;
        }
        replying = true;
        boolean varies = lane.gzip().varies(wire);
        if (!varies || !lane.gzip().compresses(wire, head, length)) {
            JettyFields.send(wire, lane.heads().plain(head, varies), bytes, length);
            return;
        }
        byte[] compressed = lane.gzip().whole(bytes, length);
        wire.send(lane.heads().compressed(head), compressed, compressed.length);
    }

    @Override
    public boolean sendStored(ResponseHead head, StoredBody stored) {
        boolean varies = lane.gzip().varies(wire);
        if (handedOver != null
                || lane.heads().mayBeTooLarge(head)
                || (varies && lane.gzip().compresses(wire, head, stored.length()))) {
            return false;
        }
        replying = wire.sendStored(lane.heads().plain(head, varies), stored);
        return replying;
    }

    @Override
    public OutputStream stream(ResponseHead head) throws IOException {
        if (handedOver != null
                || lane.heads().mayBeTooLarge(head)
                || wire.method().equals(HttpMethod.HEAD)) {
            return asServlet().stream(head);
        }
        replying = true;
        boolean varies = lane.gzip().varies(wire);
        if (!varies || !lane.gzip().compresses(wire, head, head.declaredLength())) {
            return JettyFailures.writing(wire.stream(lane.heads().plain(head, varies)));
        }
        compressor =
                lane.gzip().onto(JettyFailures.writing(wire.stream(lane.heads().compressed(head))));
        return compressor;
    }

    @Override
    public void abort() {
        if (compressor != null) {
            compressor.release();
        }
        Exchange current = handedOver;
        (current == null ? wire : current).abort();
    }

    /** The servlet call returns at once, and the request stays open. */
    private synchronized ServletExchange asServlet() {
        if (handedOver == null) {
            if (replying) {
                throw new IllegalStateException(
                        "A servlet object was first used after the reply had begun. Take it as a parameter or field of the resource, so that the route takes the filtered lane.");
            }
            throughJetty(ServletExchange::suspend);
        }
        return requireNonNull(handedOver, "Jetty has answered the request itself, or a stop has cut it off");
    }

    private synchronized void throughJetty(Consumer<ServletExchange> action) {
        if (handedOver != null) {
            action.accept(handedOver);
            return;
        }
        if (accountedFor.getAndSet(true)) {
            wire.abort();
            return;
        }
        replying = true;
        lane.metrics().requestHandedOver();
        lane.lanes().count(target.lookup().destination(), Lane.FILTERED);
        new BridgedRequest(lane.connector(), lane.http(), wire).handOver((request, response) -> {
            ServletExchange servlet = new ServletExchange(request, response, body, target, scheduler);
            attributes.moveTo(servlet.properties());
            handedOver = servlet;
            action.accept(servlet);
        });
    }

    /** After a hand-over, Jetty counts and logs the request. */
    @Override
    public void onFinished(FinishedExchange finished) {
        if (accountedFor.getAndSet(true)) {
            return;
        }
        lane.lanes().count(target.lookup().destination(), Lane.DIRECT);
        lane.metrics()
                .requestEnded(
                        finished.method(),
                        finished.status(),
                        dispatchNanos < 0 ? finished.durationNanos() : dispatchNanos,
                        finished.durationNanos());
        if (log != null) {
            log.onFinished(finished);
        }
    }
}
