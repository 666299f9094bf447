package dev.fairing.tokens;

import static java.util.Objects.requireNonNull;

import dev.fairing.shaded.io.netty.handler.ssl.SslContext;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link TokenClient}. Each method changes this builder and returns it. */
public final class TokenClientBuilder {
    final List<InetSocketAddress> servers;
    String secret = "";

    @Nullable
    SslContext tls;

    Duration timeout = Duration.ofSeconds(10);

    TokenClientBuilder(String servers) {
        this.servers = Stream.of(servers.split(",", -1))
                .map(String::strip)
                .map(TokenClientBuilder::address)
                .toList();
    }

    private static InetSocketAddress address(String text) {
        Matcher parts = Pattern.compile("(\\[[^]]+]|[\\w.-]+)(?::(\\d{1,5}))?").matcher(text);
        int port = !parts.matches()
                ? 0
                : parts.group(2) == null ? TokenServer.DEFAULT_PORT : Integer.parseInt(parts.group(2));
        if (port < 1 || port > 65535) {
            throw new IllegalArgumentException("The server '" + text + "' is not like HOST:PORT");
        }
        return InetSocketAddress.createUnresolved(parts.group(1).replaceAll("[\\[\\]]", ""), port);
    }

    /** The servers' secret. */
    public TokenClientBuilder secret(String shared) {
        secret = Settings.secret(shared);
        return this;
    }

    /** Speaks TLS, and trusts what the JVM does. */
    public TokenClientBuilder tls() {
        tls = Settings.trusting(null);
        return this;
    }

    /** Speaks TLS, and trusts the certificates of a PEM file. */
    public TokenClientBuilder tls(Path authorities) {
        tls = Settings.trusting(requireNonNull(authorities, "authorities"));
        return this;
    }

    /** How long to try one request. It must be well within the servers' id window. Default: 10 seconds. */
    public TokenClientBuilder timeout(Duration time) {
        timeout = Settings.within("The timeout", time, Duration.ofMillis(10), Duration.ofHours(1));
        return this;
    }

    /** Makes the client, which connects when it has a request. */
    public TokenClient start() {
        return new TokenClient(this);
    }
}
