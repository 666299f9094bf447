package dev.fairing.dropwizard.direct;

import dev.fairing.dropwizard.bridge.BridgeConnection;
import dev.fairing.dropwizard.bridge.JettyFields;
import dev.fairing.dropwizard.bridge.WireStream;
import dev.fairing.dropwizard.lanes.LaneRules;
import dev.fairing.dropwizard.lanes.PlainUris;
import dev.fairing.dropwizard.servlet.DirectAccess;
import dev.fairing.netty.request.WireExchange;
import java.net.URI;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.eclipse.jetty.http.ComplianceUtils;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.http.Trailers;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Components;
import org.eclipse.jetty.server.Context;
import org.eclipse.jetty.server.HttpChannel;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Session;
import org.eclipse.jetty.server.TunnelSupport;
import org.eclipse.jetty.util.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * A request that Netty has parsed, as the request that Jetty's context takes. Its URI, connection and stream are
 * made when they are first asked for, which on the short cut they never are.
 */
final class DirectRequest extends Attributes.Lazy implements Request, LaneRules.Candidate {
    final WireExchange wire;
    private final DirectLane lane;
    private final HttpFields fields;

    private @Nullable DirectAccess access;
    private @Nullable BridgeConnection connection;
    private MetaData.@Nullable Request metaData;
    private @Nullable HttpChannel channel;
    private @Nullable WireStream wireStream;
    private @Nullable HttpStream stream;
    private volatile @Nullable Throwable readFailure;

    private volatile @Nullable HttpFields trailers;

    /** What waits for more of the body. */
    private volatile @Nullable Runnable reader;

    private Request customized = this;
    private HttpFields replyFields = HttpFields.EMPTY;

    DirectRequest(DirectLane lane, WireExchange wire) {
        this.lane = lane;
        this.wire = wire;
        this.fields = JettyFields.of(wire);
    }

    /** It runs the connector's customizers, which read forwarded headers and check the host against the certificate. */
    @Override
    public @Nullable URI base(PlainUris uris, String path) {
        if (lane.http.getCustomizers().isEmpty()) {
            return uris.base(wire.scheme(), wire.authority(), path);
        }
        try {
            HttpFields.Mutable added = HttpFields.build();
            for (HttpConfiguration.Customizer customizer : lane.http.getCustomizers()) {
                customized = Objects.requireNonNullElse(customizer.customize(customized, added), customized);
            }
            replyFields = added;
            HttpURI uri = customized.getHttpURI();
            ComplianceUtils.verify(uri, customized.getHeaders(), lane.http.getHttpCompliance(), null);
            return uris.base(uri.getScheme(), uri.getAuthority(), path);
        } catch (RuntimeException refused) {
            return null;
        }
    }

    @Override
    public WireExchange wire() {
        return wire;
    }

    /** This request as the customizers have left it. */
    Request customized() {
        return customized;
    }

    /** The headers that the customizers want in the reply, such as Strict-Transport-Security. */
    HttpFields replyFields() {
        return replyFields;
    }

    void revealTo(DirectAccess call) {
        access = call;
    }

    MetaData.Request metaData() {
        if (metaData == null) {
            metaData = getConnectionMetaData().describe(wire, fields);
        }
        return metaData;
    }

    WireStream wireStream() {
        if (wireStream == null) {
            wireStream = new WireStream(wire, lane.http, lane.connector.getExecutor());
        }
        return wireStream;
    }

    /** The stream, inside the wrappers by which Jetty's context learns of the request's end. */
    HttpStream stream() {
        return stream == null ? wireStream() : stream;
    }

    /** Lets the connection's next request have the servlet objects of this one, which has ended. */
    void release() {
        if (channel != null) {
            getConnectionMetaData().giveBack(channel);
            channel = null;
        }
    }

    /** Jetty expects a channel here, and keeps its servlet objects and parsed cookies in it. Nothing else of it is used. */
    @Override
    public Components getComponents() {
        if (channel == null) {
            channel = getConnectionMetaData().takeChannel();
            if (channel.getComplianceViolationListener() == null) {
                channel.initialize();
            }
        }
        return (Components) channel;
    }

    @Override
    public BridgeConnection getConnectionMetaData() {
        if (connection == null) {
            connection = BridgeConnection.of(lane.connector, lane.http, wire);
        }
        return connection;
    }

    @Override
    public @Nullable Object getAttribute(String name) {
        return DirectAccess.ATTRIBUTE.equals(name) ? access : super.getAttribute(name);
    }

    @Override
    public String getId() {
        return wireStream().getId();
    }

    @Override
    public String getMethod() {
        return wire.method();
    }

    @Override
    public HttpURI getHttpURI() {
        return metaData().getHttpURI();
    }

    @Override
    public Context getContext() {
        return lane.connector.getServer().getContext();
    }

    @Override
    public HttpFields getHeaders() {
        return fields;
    }

    @Override
    public @Nullable HttpFields getTrailers() {
        return trailers;
    }

    @Override
    public long getBeginNanoTime() {
        return wire.startNanos();
    }

    @Override
    public long getHeadersNanoTime() {
        return wire.startNanos();
    }

    @Override
    public boolean isSecure() {
        return wire.scheme().equals("https");
    }

    @Override
    public long getLength() {
        return metaData().getContentLength();
    }

    @Override
    public Content.@Nullable Chunk read() {
        Throwable failure = readFailure;
        Content.Chunk chunk = failure == null ? stream().read() : Content.Chunk.from(failure, true);
        if (chunk instanceof Trailers last) {
            trailers = last.getTrailers();
        }
        return chunk;
    }

    @Override
    public void demand(Runnable task) {
        reader = task;
        if (readFailure == null) {
            wireStream().whenReadable(this::takeReader);
        } else {
            wakeReader();
        }
    }

    private synchronized @Nullable Runnable takeReader() {
        Runnable task = reader;
        reader = null;
        return task;
    }

    /** Fails a read or a write that still waits although the application has finished, and returns whether there was one. */
    boolean failWaiting() {
        Runnable task = takeReader();
        if (task == null && (wireStream == null || !wireStream.isWriting())) {
            return false;
        }
        EofException over = new EofException("The request is over");
        readFailure = over;
        wireStream().abort(over);
        if (task != null) {
            task.run();
        }
        return true;
    }

    private void wakeReader() {
        Runnable task = takeReader();
        if (task != null) {
            lane.connector.getExecutor().execute(task);
        }
    }

    /** The transport discards what is left. */
    @Override
    public boolean consumeAvailable() {
        return true;
    }

    @Override
    public void fail(Throwable failure) {
        readFailure = failure;
        wakeReader();
    }

    /** The transport times the client, and fails the read or write that waits for it. */
    @Override
    public void addIdleTimeoutListener(Predicate<TimeoutException> listener) {}

    /** As on Jetty's HTTP/1.1, a client that has left is noticed by the next read or write. */
    @Override
    public void addFailureListener(Consumer<Throwable> listener) {}

    @Override
    public @Nullable TunnelSupport getTunnelSupport() {
        return null;
    }

    @Override
    public void addHttpStreamWrapper(Function<HttpStream, HttpStream> wrapper) {
        stream = wrapper.apply(stream());
    }

    @Override
    public @Nullable Session getSession(boolean create) {
        return null;
    }

    /** The superclass would compare the attributes. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    @Override
    public String toString() {
        return wire.method() + " " + wire.target() + " " + wire.protocol();
    }
}
