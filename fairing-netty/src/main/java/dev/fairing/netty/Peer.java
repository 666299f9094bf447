package dev.fairing.netty;

import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One accepted socket, whichever protocol it turns out to speak. */
public final class Peer {
    private final Channel socket;
    private final InetSocketAddress remote;
    private final InetSocketAddress local;
    private final String remoteAddress;
    private final @Nullable SslHandler tls;
    private final @Nullable ProxiedTls proxiedTls;

    /** How long the connection may have no request. */
    public volatile long idleNanos;

    // Only the event loop writes these. They are statistics, so a reader may see an older value.
    public long requests;
    public long replies;

    public Peer(
            Channel socket,
            InetSocketAddress remote,
            InetSocketAddress local,
            @Nullable SslHandler tls,
            @Nullable ProxiedTls proxiedTls,
            long idleNanos) {
        this.proxiedTls = proxiedTls;
        this.socket = socket;
        this.remote = remote;
        this.local = local;
        this.remoteAddress = NetUtil.toAddressString(remote.getAddress());
        this.tls = tls;
        this.idleNanos = idleNanos;
    }

    /** For its attributes and its end. Only exchanges read from it and write to it. */
    public Channel socket() {
        return socket;
    }

    /** The client's end, or what a PROXY header has said of it. */
    public InetSocketAddress remote() {
        return remote;
    }

    /** The server's end, or what a PROXY header has said of it. */
    public InetSocketAddress local() {
        return local;
    }

    /** The client's IP address, without a port. */
    public String remoteAddress() {
        return remoteAddress;
    }

    public @Nullable SslHandler tls() {
        return tls;
    }

    /** Null unless a PROXY header has said that the client speaks TLS with the balancer. */
    public @Nullable ProxiedTls proxiedTls() {
        return proxiedTls;
    }

    public Duration idleTimeout() {
        return Duration.ofNanos(idleNanos);
    }

    /** Gives this connection an idle timeout of its own. With zero it has none. */
    public void idleTimeout(Duration timeout) {
        idleNanos = HttpLimits.nanosOf(timeout);
    }

    /** How many requests have begun to arrive. */
    public long requests() {
        return requests;
    }

    /** How many requests are over. */
    public long replies() {
        return replies;
    }
}
