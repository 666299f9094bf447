package dev.fairing.netty.request;

import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.FinishedExchange;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.RouteName;
import dev.fairing.netty.Peer;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is known of one request, for its handler and for the listener that logs it. */
abstract class RequestFacts implements WireExchange, FinishedExchange {
    private static final Logger LOG = LoggerFactory.getLogger(RequestFacts.class);

    public final RequestHead request;

    /** When the request was over. */
    long endNanos;

    private final Peer peer;
    private final long startNanos;
    private final int headBytes;
    private volatile ExchangeListener listener;

    /** Null unless the server has reception steps. It is set before the handler sees the exchange. */
    private @Nullable Visit visit;

    private @Nullable RouteName route;
    private @Nullable String user;

    RequestFacts(Peer peer, RequestHead request, long startNanos, int headBytes, ExchangeListener listener) {
        this.peer = peer;
        this.request = request;
        this.startNanos = startNanos;
        this.headBytes = headBytes;
        this.listener = listener;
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
        return peer.tls() == null && peer.proxiedTls() == null ? "http" : "https";
    }

    @Override
    public String authority() {
        String named = request.authority;
        return named == null || named.isEmpty() ? NetUtil.toSocketAddressString(peer.local()) : named;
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
    public void route(RouteName route) {
        this.route = route;
    }

    @Override
    public void user(String name) {
        user = name;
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
        return peer;
    }

    @Override
    public void reportTo(ExchangeListener other) {
        listener = other;
    }

    void report() {
        try {
            listener.onFinished(this);
            if (visit != null && visit.listener != null) {
                visit.listener.onFinished(this);
            }
        } catch (RuntimeException e) {
            LOG.error("A request could not be logged or measured", e);
        }
    }

    @Override
    public String remoteAddress() {
        return visit != null && visit.client != null ? visit.client : peer.remoteAddress();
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
        return peer.local().getPort();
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
    public @Nullable String user() {
        return user;
    }

    @Override
    public @Nullable RouteName route() {
        return route;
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
