package dev.fairing.tokens.redis;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How to reach Redis, and what to wait for there. TokenServiceBuilder describes each setting. */
public record RedisSettings(
        String uri,
        @Nullable String password,
        @Nullable String sentinelUser,
        @Nullable String sentinelPassword,
        @Nullable Path authorities,
        @Nullable Certificate certificate,
        @Nullable Integer replicas,
        boolean disk,
        Duration deadline,
        Duration idWindow) {
    /** The PEM files of a client certificate. */
    public record Certificate(Path chain, Path key) {}
}
