package dev.fairing.tokens;

import dev.fairing.tokens.server.ServerPort;

/** Serves a {@link TokenService} over TCP, in the protocol of tokens.proto. Close it before the service. */
public final class TokenServer implements AutoCloseable {
    /** The port of a server, and of an address that names none. */
    public static final int DEFAULT_PORT = 8088;

    private final ServerPort listener;

    /** Starts from port 8088 on loopback. */
    public static TokenServerBuilder builder(TokenService service) {
        return new TokenServerBuilder(service);
    }

    TokenServer(TokenServerBuilder settings) {
        TokenService service = settings.service;
        listener = new ServerPort(
                service.loop,
                service.calls,
                service.deadline,
                new ServerPort.Options(
                        settings.host,
                        settings.port,
                        settings.secret,
                        settings.tls,
                        settings.maxConnections,
                        settings.patience));
    }

    /** The port, which the system has chosen if 0 was asked for. */
    public int port() {
        return listener.port();
    }

    /** Stops accepting and reading, answers the requests that it has read, and closes every connection. */
    @Override
    public void close() {
        listener.close();
    }
}
