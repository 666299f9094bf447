package dev.fairing.standalone;

import java.net.InetAddress;

/**
 * Where a request came from. A resource or filter gets it with {@code @Context}. Behind {@link
 * ServerBuilder#trustedProxies} it is the client that those proxies name, and otherwise the other end of the connection.
 */
public interface ClientAddress {
    /** The same IP address as the access log shows. No name is looked up for it. */
    InetAddress get();
}
