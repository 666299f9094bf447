package dev.fairing.netty.server;

import static java.util.Objects.requireNonNull;

import dev.fairing.netty.Peer;
import dev.fairing.netty.ProxiedTls;
import dev.fairing.netty.http1.Http1Connection;
import dev.fairing.netty.http1.RequestDecoder;
import dev.fairing.netty.request.Loop;
import dev.fairing.netty.request.Warnings;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelInitializer;
import dev.fairing.shaded.io.netty.channel.socket.SocketChannel;
import dev.fairing.shaded.io.netty.handler.ssl.ApplicationProtocolNames;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import dev.fairing.shaded.io.netty.util.concurrent.EventExecutor;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Sets up each accepted socket: it is counted, given TLS if the port has that, and starts out as HTTP/1.1. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Acceptor extends ChannelInitializer<SocketChannel> {
    /** How many connections past the limit may be waiting for their 503. Any more are closed at once. */
    private static final int MAX_REFUSING = 1024;

    private static final List<String> BOTH_PROTOCOLS =
            List.of(ApplicationProtocolNames.HTTP_2, ApplicationProtocolNames.HTTP_1_1);

    /** All of TLS 1.3's, and those of TLS 1.2 that are forward-secret and authenticated (RFC 9113, 9.2.2). */
    private static final Pattern HTTP2_CIPHERS =
            Pattern.compile("TLS_((EC)?DHE_(RSA|ECDSA|DSS)_WITH_)?(AES_\\d+_(GCM|CCM)|CHACHA20_POLY1305).*");

    private final HttpSettings settings;
    private final Map<EventExecutor, Loop> loops;
    private final AtomicInteger served = new AtomicInteger();
    private final AtomicInteger refusing = new AtomicInteger();

    Acceptor(HttpSettings settings, Map<EventExecutor, Loop> loops) {
        this.settings = settings;
        this.loops = loops;
    }

    @Override
    protected void initChannel(SocketChannel socket) {
        Loop loop = requireNonNull(loops.get(socket.eventLoop()));
        int limit = loop.limits.maxConnections();
        boolean admitted = served.getAndUpdate(count -> Math.min(count + 1, limit)) < limit;
        long opened = System.nanoTime();
        socket.closeFuture().addListener(closed -> {
            (admitted ? served : refusing).decrementAndGet();
            settings.connections.closed(socket, System.nanoTime() - opened);
        });
        if (!admitted) {
            loop.warnings.warn(Warnings.Kind.CONNECTIONS, Integer.toString(limit));
            if (refusing.incrementAndGet() > MAX_REFUSING) {
                socket.close();
                return;
            }
        }
        if (socket.remoteAddress() == null || socket.localAddress() == null) {
            socket.close();
        } else if (settings.proxySenders.test(socket.remoteAddress().getAddress())) {
            socket.pipeline()
                    .addLast(new ProxyHeader(
                            loop, socket, (remote, local, tls) -> serve(loop, socket, remote, local, tls, admitted)));
        } else {
            serve(loop, socket, socket.remoteAddress(), socket.localAddress(), null, admitted);
        }
    }

    private void serve(
            Loop loop,
            Channel socket,
            InetSocketAddress remote,
            InetSocketAddress local,
            @Nullable ProxiedTls proxied,
            boolean admitted) {
        SslHandler tls = settings.tls == null ? null : secure(settings.tls.apply(remote), loop, admitted);
        if (tls != null) {
            socket.pipeline().addLast(tls);
        }
        Peer peer = new Peer(socket, remote, local, tls, proxied, loop.limits.idleNanos());
        settings.connections.opened(peer);
        RequestDecoder decoder = new RequestDecoder(loop.limits, admitted && settings.heirs != null);
        Http1Connection connection = new Http1Connection(loop, peer, decoder, admitted);
        socket.pipeline().addLast(new ProtocolChoice(connection, settings.http2), decoder, connection);
    }

    private SslHandler secure(SSLEngine engine, Loop loop, boolean admitted) {
        engine.setUseClientMode(false);
        // A connection that will be refused speaks the protocol in which that is simplest.
        boolean http2 = admitted && settings.http2;
        engine.setHandshakeApplicationProtocolSelector((shaking, offered) -> {
            // The JDK has chosen the cipher by the time that it asks.
            List<String> spoken = http2
                            && HTTP2_CIPHERS
                                    .matcher(shaking.getHandshakeSession().getCipherSuite())
                                    .matches()
                    ? BOTH_PROTOCOLS
                    : List.of(ApplicationProtocolNames.HTTP_1_1);
            return spoken.stream().filter(offered::contains).findFirst().orElse("");
        });
        SslHandler tls = new FewRenegotiations(engine);
        tls.setHandshakeTimeout(loop.limits.headerNanos(), TimeUnit.NANOSECONDS);
        return tls;
    }
}
