package dev.fairing.netty.server;

import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.buffer.ByteBuf;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandler;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Netty's TLS, which closes a connection at its sixth renegotiation, as Jetty does. Each one costs the server far more than
 * the client. TLS 1.3 has none.
 */
final class FewRenegotiations extends SslHandler {
    private static final int MAX_RENEGOTIATIONS = 5;

    private int renegotiations;
    private @Nullable SSLSession counted;

    FewRenegotiations(SSLEngine engine) {
        super(engine);
    }

    /** A renegotiation takes a round trip, so the engine is still in it when the bytes that began it have been read. */
    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> out) throws SSLException {
        boolean established = handshakeFuture().isSuccess();
        super.decode(context, input, out);
        SSLSession shaking = established ? engine().getHandshakeSession() : null;
        if (shaking != null && !shaking.equals(counted) && ++renegotiations > MAX_RENEGOTIATIONS) {
            Transport.drop(context.channel());
        }
        counted = shaking;
    }
}
