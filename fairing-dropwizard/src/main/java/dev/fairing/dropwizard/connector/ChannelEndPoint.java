package dev.fairing.dropwizard.connector;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.net.SocketAddress;
import org.eclipse.jetty.io.AbstractEndPoint;
import org.eclipse.jetty.util.thread.Scheduler;

/** A Netty channel as a Jetty end point that has addresses and can be closed, but carries no bytes. */
@SuppressWarnings("FutureReturnValueIgnored")
class ChannelEndPoint extends AbstractEndPoint {
    final Channel channel;
    private final SocketAddress local;
    private final SocketAddress remote;

    ChannelEndPoint(Scheduler scheduler, Channel channel) {
        super(scheduler);
        this.channel = channel;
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
