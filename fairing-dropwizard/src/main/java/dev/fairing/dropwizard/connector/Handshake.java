package dev.fairing.dropwizard.connector;

import dev.fairing.netty.Transport;
import dev.fairing.shaded.io.netty.channel.ChannelHandlerContext;
import dev.fairing.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import dev.fairing.shaded.io.netty.handler.ssl.SslHandshakeCompletionEvent;
import dev.fairing.shaded.io.netty.util.ReferenceCountUtil;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does what Jetty does when the TLS handshake of a connection ends: it tells the listeners, any of which may refuse. */
final class Handshake extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Handshake.class);

    private final SSLEngine engine;
    private final EndPoint endPoint;
    private final List<SslHandshakeListener> listeners;
    private final boolean mayRenegotiate;
    private boolean refused;

    Handshake(SSLEngine engine, EndPoint endPoint, List<SslHandshakeListener> listeners, boolean mayRenegotiate) {
        this.engine = engine;
        this.endPoint = endPoint;
        this.listeners = listeners;
        this.mayRenegotiate = mayRenegotiate;
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake) {
            Throwable failure = handshake.isSuccess() ? succeed() : handshake.cause();
            if (failure == null) {
                context.pipeline().remove(this);
            } else {
                fail(failure);
            }
            if (refused) {
                Transport.drop(context.channel());
                return;
            }
        }
        context.fireUserEventTriggered(event);
    }

    /** A request may have arrived together with the end of the handshake. */
    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (refused) {
            ReferenceCountUtil.release(message);
        } else {
            context.fireChannelRead(message);
        }
    }

    /** Returns the exception with which a listener has refused the client, if one has. */
    private @Nullable SSLException succeed() {
        if (!mayRenegotiate && !engine.getSession().getProtocol().equals("TLSv1.3")) {
            // With no cipher to agree on, a further handshake fails. TLS 1.3 has none.
            engine.setEnabledCipherSuites(new String[0]);
        }
        for (SslHandshakeListener listener : listeners) {
            try {
                listener.handshakeSucceeded(event());
            } catch (SSLException refusal) {
                refused = true;
                return refusal;
            } catch (RuntimeException | Error failure) {
                LOG.warn("The handshake listener {} failed", listener, failure);
            }
        }
        return null;
    }

    private void fail(Throwable cause) {
        for (SslHandshakeListener listener : listeners) {
            try {
                listener.handshakeFailed(event(), cause);
            } catch (RuntimeException | Error failure) {
                LOG.warn("The handshake listener {} failed", listener, failure);
            }
        }
    }

    @SuppressWarnings("removal") // The constructor that takes the end point is not public.
    private SslHandshakeListener.Event event() {
        return new SslHandshakeListener.Event(engine) {
            @Override
            public EndPoint getEndPoint() {
                return endPoint;
            }
        };
    }
}
