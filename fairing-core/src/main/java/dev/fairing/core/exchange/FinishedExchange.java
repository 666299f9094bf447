package dev.fairing.core.exchange;

import org.jspecify.annotations.Nullable;

/**
 * What happened to one request, as it went over the wire. Text from the client is as it was received, one char a byte,
 * and may hold anything.
 *
 * <p>It is valid only during {@link ExchangeListener#onFinished}: copy what must outlive the call.
 */
public interface FinishedExchange {
    /** The client's IP address, without a port. */
    String remoteAddress();

    int localPort();

    /** The request method, or "-" if the request line could not be read. */
    String method();

    /** The undecoded path and query, or as much of them as was read. */
    String target();

    /** Such as "HTTP/1.1", or "-" if the request line could not be read. */
    String protocol();

    /** The first value of a request header, whose name is matched in any letter case. */
    @Nullable
    String requestHeader(String name);

    /** The first value of a response header, whose name is matched in any letter case. */
    @Nullable
    String responseHeader(String name);

    /** The name of the authenticated user. */
    @Nullable
    String user();

    /** The route that was matched, or null if there was none. */
    @Nullable
    RouteName route();

    /** The id that the server has given the request, if it gives any. */
    default @Nullable String requestId() {
        return null;
    }

    /** The trace of the request's span, if it has one. */
    default @Nullable String traceId() {
        return null;
    }

    int status();

    /** Bytes of the response body that were sent, without the head or chunk framing. */
    long bodyBytes();

    /** When the first byte came in, in milliseconds since the epoch. */
    long startMillis();

    /** From the first byte in to the last byte out. */
    long durationNanos();
}
