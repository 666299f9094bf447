package dev.fairing.netty.server;

import dev.fairing.netty.Peer;
import dev.fairing.shaded.io.netty.channel.Channel;

/** Hears of each connection of an {@link HttpServer}. It is called on event loops, so it must not block. */
public interface ConnectionListener {
    /**
     * A socket has been accepted, and has no event loop yet.
     *
     * @return false to close it. Nothing more is heard of it then.
     */
    default boolean accepted(Channel socket) {
        return true;
    }

    /**
     * The connection's addresses are known, and none of its bytes has reached TLS or HTTP. A handler that the listener
     * adds to the pipeline now sits between those two.
     */
    default void opened(Peer peer) {}

    default void closed(Channel socket, long openNanos) {}
}
