package dev.fairing.netty.request;

/** A step that sees each request before its handler does, also one that the transport itself refuses. */
@FunctionalInterface
public interface Reception {
    /** Runs on the event loop, so it must not block. It may read the exchange, and acts only through the visit. */
    void receive(WireExchange exchange, Visit visit);
}
