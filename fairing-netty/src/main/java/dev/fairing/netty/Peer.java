package dev.fairing.netty;

import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import dev.fairing.shaded.io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** One accepted socket, whichever protocol it turns out to speak. */
record Peer(
        Channel socket,
        String remoteAddress,
        InetSocketAddress localAddress,
        @Nullable SslHandler tls) {
    static Peer of(Channel socket, @Nullable SslHandler tls) {
        String remote = socket.remoteAddress() instanceof InetSocketAddress address
                ? NetUtil.toAddressString(address.getAddress())
                : "-";
        return new Peer(socket, remote, (InetSocketAddress) socket.localAddress(), tls);
    }

    @Nullable
    SSLSession session() {
        return tls == null ? null : tls.engine().getSession();
    }
}
