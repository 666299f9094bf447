package dev.fairing.tokens;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.core.exchange.Causes;
import dev.fairing.shaded.io.netty.handler.ssl.SslContext;
import dev.fairing.shaded.io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The checks that the builders share. */
final class Settings {
    private static final int MAX_SECRET = 256;

    private Settings() {}

    static Duration within(String what, Duration time, Duration least, Duration most) {
        if (time.compareTo(least) < 0 || time.compareTo(most) > 0) {
            throw new IllegalArgumentException(what + " is " + MILLISECONDS.convert(time) + " ms. Give "
                    + least.toMillis() + " to " + most.toMillis() + " ms");
        }
        return time;
    }

    static String secret(String secret) {
        if (secret.isEmpty() || secret.length() > MAX_SECRET) {
            throw new IllegalArgumentException("The secret must have 1 to " + MAX_SECRET + " characters");
        }
        return secret;
    }

    /** For a client that trusts the certificates of a PEM file, or else the JVM's. */
    static SslContext trusting(@Nullable Path authorities) {
        try {
            SslContextBuilder client = SslContextBuilder.forClient();
            return (authorities == null ? client : client.trustManager(authorities.toFile())).build();
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException(authorities + " cannot be used for TLS: " + Causes.rootMessage(e), e);
        }
    }
}
