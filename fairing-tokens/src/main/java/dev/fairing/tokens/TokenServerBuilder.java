package dev.fairing.tokens;

import static java.util.Objects.requireNonNull;

import dev.fairing.netty.Tls;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link TokenServer}. Each method changes this builder and returns it. */
public final class TokenServerBuilder {
    final TokenService service;
    String host = "127.0.0.1";
    int port = TokenServer.DEFAULT_PORT;
    String secret = "";

    @Nullable
    Tls tls;

    int maxConnections = 10_000;
    Duration patience = Duration.ofSeconds(30);

    TokenServerBuilder(TokenService service) {
        this.service = requireNonNull(service, "service");
    }

    /** The address to listen on. Default: loopback. */
    public TokenServerBuilder host(String address) {
        host = requireNonNull(address, "address");
        return this;
    }

    /** Default: 8088. With 0 the system chooses. */
    public TokenServerBuilder port(int number) {
        if (number < 0 || number > 65535) {
            throw new IllegalArgumentException("The port is " + number + ". Give 1 to 65535, or 0 for any free port");
        }
        port = number;
        return this;
    }

    /** Serves only the connections whose first request carries this. Without TLS it crosses the network as it is. */
    public TokenServerBuilder secret(String shared) {
        secret = Settings.secret(shared);
        return this;
    }

    /** Makes the port speak TLS. */
    public TokenServerBuilder tls(Tls keys) {
        tls = requireNonNull(keys, "keys");
        return this;
    }

    /**
     * Starts to listen.
     *
     * @throws java.io.UncheckedIOException if the port cannot be opened
     */
    public TokenServer start() {
        return new TokenServer(this);
    }
}
