package dev.fairing.netty;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeHandler;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.StoredBody;
import dev.fairing.shaded.io.netty.channel.Channel;
import dev.fairing.shaded.io.netty.channel.ChannelHandler;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** What every exchange of an {@link HttpServer} also offers, for a handler that stands in for a whole container. */
public interface WireExchange extends Exchange {
    /** The request's target as it was sent. */
    String target();

    /** Such as "HTTP/1.1". */
    String protocol();

    /** The bytes of the request line and headers together. */
    int headBytes();

    /** The length of the request body, or a negative number if it comes in chunks. */
    long bodyLength();

    /** When the first byte came in, by {@link System#nanoTime}. */
    long startNanos();

    /** The connection, for its addresses and attributes. Only exchanges read from it and write to it. */
    Channel channel();

    /** Null without TLS. */
    @Nullable
    SSLSession tlsSession();

    /** The IP address of the connection's other end, without a port. */
    String remoteAddress();

    /** Whether {@link #sendStored} takes this body. */
    boolean canSend(StoredBody body);

    /** Tells this listener of the end of the exchange, in place of the server's. */
    void reportTo(ExchangeListener listener);

    /**
     * Gives the connection, with all bytes after this request's head, to another handler. The exchange ends unreported.
     * Only {@link ExchangeHandler#handle} may call it.
     *
     * @return false, with nothing changed, in HTTP/2, or if the request has a body or another has been read behind it
     */
    boolean surrenderTo(ChannelHandler heir);
}
