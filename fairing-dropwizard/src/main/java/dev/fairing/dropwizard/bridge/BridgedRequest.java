package dev.fairing.dropwizard.bridge;

import dev.fairing.dropwizard.requestlog.FastRequestLog;
import dev.fairing.netty.request.WireExchange;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.server.Components;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.HttpChannel;
import org.eclipse.jetty.server.HttpConfiguration;

/** Gives a request that Netty has parsed to Jetty's handlers, in process and on the calling thread. */
public final class BridgedRequest extends WireStream {

    private final WireExchange wire;
    private final BridgeConnection connection;
    private final HttpChannel channel;

    /** Serves a request. See {@link FastRequestLog#logAtMostOnce} for the flag. */
    public static void serve(Connector connector, HttpConfiguration http, WireExchange wire, AtomicBoolean logged) {
        new BridgedRequest(BridgeConnection.of(connector, http, wire), wire).serve(logged);
    }

    private BridgedRequest(BridgeConnection connection, WireExchange wire) {
        super(wire, connection.getHttpConfiguration(), connection.getConnector().getExecutor());
        this.wire = wire;
        this.connection = connection;
        this.channel = connection.takeChannel();
    }

    private void serve(AtomicBoolean logged) {
        FastRequestLog.logAtMostOnce((Components) channel, logged);
        channel.setHttpStream(this);
        wire.hold();
        MetaData.Request request;
        try {
            request = connection.describe(wire, JettyFields.of(wire));
        } catch (HttpException.RuntimeException | IllegalArgumentException malformed) {
            refuse(malformed instanceof HttpException ? malformed : new HttpException.RuntimeException(400, malformed));
            return;
        }
        channel.onRequest(request).run();
    }

    private void refuse(RuntimeException failure) {
        MetaData.Request shown;
        try {
            shown = new MetaData.Request(
                    wire.startNanos(),
                    wire.method(),
                    HttpURI.build(wire.method(), BridgeConnection.targetOf(wire)),
                    connection.getHttpVersion(),
                    HttpFields.EMPTY);
        } catch (IllegalArgumentException unreadable) {
            shown = new MetaData.Request(
                    wire.startNanos(), "BAD", HttpURI.from("/badMessage"), HttpVersion.HTTP_1_0, HttpFields.EMPTY);
        }
        channel.onRequest(shown);
        channel.onFailure(failure).run();
    }

    @Override
    public void demand() {
        whenReadable(channel::onContentAvailable);
    }

    @Override
    public void succeeded() {
        super.succeeded();
        try {
            channel.recycle();
            connection.giveBack(channel);
        } finally {
            wire.release();
        }
    }

    @Override
    public void failed(Throwable failure) {
        super.failed(failure);
        wire.release();
    }
}
