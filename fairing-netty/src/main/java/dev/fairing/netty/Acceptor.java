package dev.fairing.netty;

import static java.util.Objects.requireNonNull;

import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelInitializer;
import dev.fairing.shaded.io.netty.handler.ssl.ApplicationProtocolNames;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import dev.fairing.shaded.io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLEngine;

/** Sets up each accepted socket: it is counted, given TLS if the port has that, and starts out as HTTP/1.1. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Acceptor extends ChannelInitializer<Channel> {
    /** How many connections past the limit may be waiting for their 503. Any more are closed at once. */
    private static final int MAX_REFUSING = 1024;

    private static final List<String> PROTOCOLS =
            List.of(ApplicationProtocolNames.HTTP_2, ApplicationProtocolNames.HTTP_1_1);

    private final HttpSettings settings;
    private final Map<EventExecutor, Loop> loops;
    private final AtomicInteger served = new AtomicInteger();
    private final AtomicInteger refusing = new AtomicInteger();

    Acceptor(HttpSettings settings, Map<EventExecutor, Loop> loops) {
        this.settings = settings;
        this.loops = loops;
    }

    @Override
    protected void initChannel(Channel socket) {
        Loop loop = requireNonNull(loops.get(socket.eventLoop()));
        int limit = loop.limits.maxConnections();
        boolean admitted = served.getAndUpdate(count -> Math.min(count + 1, limit)) < limit;
        long opened = System.nanoTime();
        socket.closeFuture().addListener(closed -> {
            (admitted ? served : refusing).decrementAndGet();
            settings.connectionClosed.accept(System.nanoTime() - opened);
        });
        if (!admitted) {
            loop.warnings.warn(Warnings.Kind.CONNECTIONS, Integer.toString(limit));
            if (refusing.incrementAndGet() > MAX_REFUSING) {
                socket.close();
                return;
            }
        }
        SslHandler tls = settings.tls == null ? null : secure(settings.tls.get(), loop, admitted);
        if (tls != null) {
            socket.pipeline().addLast(tls);
        }
        RequestDecoder decoder = new RequestDecoder(loop.limits);
        Http1Connection connection = new Http1Connection(loop, Peer.of(socket, tls), decoder, admitted);
        socket.pipeline().addLast(new ProtocolChoice(connection), decoder, connection);
    }

    private static SslHandler secure(SSLEngine engine, Loop loop, boolean admitted) {
        engine.setUseClientMode(false);
        // A connection that will be refused speaks the protocol in which that is simplest.
        List<String> spoken = admitted ? PROTOCOLS : List.of(ApplicationProtocolNames.HTTP_1_1);
        engine.setHandshakeApplicationProtocolSelector((unused, offered) ->
                spoken.stream().filter(offered::contains).findFirst().orElse(""));
        SslHandler tls = new SslHandler(engine);
        tls.setHandshakeTimeout(loop.limits.headerNanos(), TimeUnit.NANOSECONDS);
        return tls;
    }
}
