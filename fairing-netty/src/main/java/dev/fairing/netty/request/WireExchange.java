package dev.fairing.netty.request;

import dev.fairing.core.exchange.Exchange;
import dev.fairing.core.exchange.ExchangeListener;
import dev.fairing.core.exchange.ResponseHead;
import dev.fairing.core.exchange.StoredBody;
import dev.fairing.netty.Peer;
import dev.fairing.netty.server.HttpServer;
import java.util.List;
import java.util.Map;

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

    /** Whether a read of the {@link #body} would return or throw without waiting. */
    boolean isBodyReady();

    /** Runs the task on the event loop once {@link #isBodyReady}. One task at a time. */
    void whenBodyReady(Runnable task);

    /** The fields that followed the body, once that has been read to its end. */
    List<Map.Entry<String, String>> trailers();

    /** Sends a reply of status 1xx with the headers of this head, unless the final reply has begun. */
    void sendInterim(int status, ResponseHead fields);

    @Override
    BodyOutput stream(ResponseHead head);

    /** Like {@link #send}, but frames the reply as a stream would, with no Content-Length. The body must not be empty. */
    void sendUnmeasured(ResponseHead head, byte[] body, int length);

    /** Like {@link #stream}, for a caller that writes at once. The head leaves together with that write. */
    BodyOutput streamWithFirstWrite(ResponseHead head);

    /** Tells this listener when the request is over, in place of the server's. */
    void reportTo(ExchangeListener listener);

    /** Whether the task that was dispatched has started. Once the request is over, this no longer changes. */
    boolean hasBegun();

    /** Whether the transport has ended the request without waiting for its handler: in an overload or a stop, or because the handler threw. */
    boolean wasCutOff();
}
