package dev.fairing.dropwizard.bridge;

import dev.fairing.netty.WireExchange;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelFutureListener;
import java.net.SocketAddress;
import java.util.HexFormat;
import javax.net.ssl.SSLSession;
import org.eclipse.jetty.io.AbstractEndPoint;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/** A Netty channel as a Jetty end point that has addresses and can be closed, but carries no bytes. */
@SuppressWarnings("FutureReturnValueIgnored")
class ChannelEndPoint extends AbstractEndPoint {
    final Channel channel;
    private final SocketAddress local;
    private final SocketAddress remote;
    private final @Nullable SslSessionData tls;

    ChannelEndPoint(Scheduler scheduler, WireExchange wire) {
        super(scheduler);
        this.channel = wire.channel();
        SSLSession session = wire.tlsSession();
        this.tls = session == null
                ? null
                : SslSessionData.from(
                        session,
                        HexFormat.of().formatHex(session.getId()),
                        session.getCipherSuite(),
                        SslContextFactory.getCertChain(session));
        this.local = channel.localAddress();
        this.remote = channel.remoteAddress();
    }

    @Override
    public SocketAddress getLocalSocketAddress() {
        return local;
    }

    @Override
    public SocketAddress getRemoteSocketAddress() {
        return remote;
    }

    @Override
    public @Nullable SslSessionData getSslSessionData() {
        return tls;
    }

    @Override
    public Object getTransport() {
        return channel;
    }

    /** What was written goes out first. */
    @Override
    protected void doClose() {
        channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    protected void onIncompleteFlush() {}

    @Override
    protected void needsFillInterest() {}
}
