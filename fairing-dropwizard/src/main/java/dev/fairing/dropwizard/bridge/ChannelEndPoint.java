package dev.fairing.dropwizard.bridge;

import dev.fairing.netty.Peer;
import dev.fairing.netty.ProxiedTls;
import dev.fairing.shaded.io.netty.buffer.Unpooled;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelFutureListener;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import java.net.SocketAddress;
import java.util.HexFormat;
import javax.net.ssl.SSLSession;
import org.eclipse.jetty.io.AbstractEndPoint;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;

/** A Netty connection as a Jetty end point that has addresses and can be closed, but carries no bytes. */
@SuppressWarnings("FutureReturnValueIgnored")
abstract class ChannelEndPoint extends AbstractEndPoint {
    final Peer peer;
    final Channel channel;
    private volatile @Nullable SslSessionData tlsData;

    ChannelEndPoint(Scheduler scheduler, Peer peer) {
        super(scheduler);
        this.peer = peer;
        this.channel = peer.socket();
    }

    @Override
    public SocketAddress getLocalSocketAddress() {
        return peer.local();
    }

    @Override
    public SocketAddress getRemoteSocketAddress() {
        return peer.remote();
    }

    @Override
    public @Nullable SslSessionData getSslSessionData() {
        SslHandler tls = peer.tls();
        if (tlsData == null && tls != null && tls.handshakeFuture().isSuccess()) {
            SSLSession session = tls.engine().getSession();
            tlsData = SslSessionData.from(
                    session,
                    HexFormat.of().formatHex(session.getId()),
                    session.getCipherSuite(),
                    SslContextFactory.getCertChain(session));
        }
        ProxiedTls proxied = peer.proxiedTls();
        if (tlsData == null && tls == null && proxied != null) {
            tlsData = SslSessionData.from(null, null, proxied.cipher(), null);
        }
        return tlsData;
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
