package dev.fairing.netty;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.StoredBody;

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

    Peer peer();

    /** The IP address of the client that a trusted proxy has named, or else that of the peer. */
    String remoteAddress();

    /** Whether {@link #sendStored} takes this body. */
    boolean canSend(StoredBody body);

    /** Tells this listener of the end of the exchange, in place of the server's. */
    void reportTo(ExchangeListener listener);

    /** Whether the task that was dispatched has started. Once the exchange has ended, this no longer changes. */
    boolean hasBegun();

    /** Whether the transport has ended the exchange in its handler's place, in an overload or a stop. */
    boolean wasCutOff();
}
