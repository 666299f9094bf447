package dev.fairing.tokens;

import static java.util.Objects.requireNonNull;

import dev.fairing.netty.Tls;
import dev.fairing.netty.accesslog.AccessLogOptions;
import dev.fairing.tokens.redis.RedisSettings;
import dev.fairing.tokens.stock.ChangeLog;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link TokenService}. Each method changes this builder and returns it. */
public final class TokenServiceBuilder {
    @Nullable
    String redis;

    @Nullable
    String redisPassword;

    @Nullable
    String sentinelPassword;

    @Nullable
    String sentinelUser;

    @Nullable
    Path redisAuthorities;

    RedisSettings.@Nullable Certificate redisCertificate;

    @Nullable
    Integer replicas;

    boolean disk;
    Duration deadline = Duration.ofSeconds(2);
    Duration idWindow = Duration.ofMinutes(5);

    @Nullable
    Long maxBytes;

    @Nullable
    AccessLogOptions changeLog;

    TokenServiceBuilder() {}

    /**
     * Keeps the stocks in Redis 7 or Valkey. The URI is like {@code
     * redis://HOST:PORT} for one node or any of a cluster, or {@code redis-sentinel://HOST:PORT,HOST:PORT#MASTER}.
     * With {@code rediss} it speaks TLS. Default: in memory.
     */
    public TokenServiceBuilder redis(String uri) {
        redis = requireNonNull(uri, "uri");
        return this;
    }

    /** A password that is not in the URI, which may then name a user alone: {@code redis://USER@HOST}. */
    public TokenServiceBuilder redisPassword(String password) {
        redisPassword = requireNonNull(password, "password");
        return this;
    }

    /** The password of the Sentinels themselves. */
    public TokenServiceBuilder sentinelPassword(String password) {
        sentinelPassword = requireNonNull(password, "password");
        return this;
    }

    /** The user whose password that is, for Sentinels with an access list. Default: their default user. */
    public TokenServiceBuilder sentinelUser(String name) {
        sentinelUser = requireNonNull(name, "name");
        return this;
    }

    /**
     * The certificate chain and the unencrypted PKCS #8 key to show to Redis and its Sentinels, both as PEM files.
     * Redis asks for one unless it has {@code tls-auth-clients no}.
     *
     * @throws IllegalArgumentException naming the file, if one cannot be used
     */
    public TokenServiceBuilder redisCertificate(Path certificates, Path key) {
        // Reads both files, and checks that they belong together.
        Tls.fromPem(certificates, key);
        redisCertificate = new RedisSettings.Certificate(certificates, key);
        return this;
    }

    /** A PEM file of the certificates by which to trust Redis. Default: the JVM's. */
    public TokenServiceBuilder redisAuthorities(Path file) {
        Settings.trusting(file);
        redisAuthorities = file;
        return this;
    }

    /**
     * Grants a change only once so many replicas have it, by WAIT. With fewer than there are, a failover can lose granted
     * changes. Default: every replica that could take over.
     */
    public TokenServiceBuilder waitForReplicas(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("The replicas to wait for are " + count + ". Give 0 or more");
        }
        replicas = count;
        return this;
    }

    /** Grants a change only once it is on the disk of the master and of those replicas, by WAITAOF (Redis 7.2). */
    public TokenServiceBuilder waitForDisk(boolean wait) {
        disk = wait;
        return this;
    }

    /** How long a request may take before its outcome is unknown. Default: 2 seconds. */
    public TokenServiceBuilder deadline(Duration time) {
        deadline = Settings.within("The deadline", time, Duration.ofMillis(10), Duration.ofMinutes(1));
        return this;
    }

    /** How long an id is remembered at least. It must outlast every client's retries. Default: 5 minutes. */
    public TokenServiceBuilder idWindow(Duration time) {
        idWindow = Settings.within("The id window", time, Duration.ofSeconds(1), Duration.ofDays(30));
        return this;
    }

    /** What stocks, reservations and ids may take of the heap without Redis. Default: half of it. */
    public TokenServiceBuilder maxMemory(long bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("The memory for tokens is " + bytes + " bytes. Give at least 1");
        }
        maxBytes = bytes;
        return this;
    }

    /** Appends a line of JSON for each change to a file, which is archived daily and never deleted. Default: none. */
    public TokenServiceBuilder changeLog(Path file) {
        changeLog = ChangeLog.to(file);
        return this;
    }

    /**
     * Starts the service, once its store has answered.
     *
     * @throws java.io.UncheckedIOException if Redis cannot be used, or the change log cannot be opened
     */
    public TokenService start() {
        if (redis == null
                && (redisPassword != null
                        || sentinelPassword != null
                        || redisAuthorities != null
                        || redisCertificate != null
                        || (replicas != null && replicas > 0)
                        || disk)) {
            throw new IllegalArgumentException(
                    "Passwords, certificates and waiting for replicas or the disk need a Redis URI");
        }
        if (sentinelUser != null && sentinelPassword == null) {
            throw new IllegalArgumentException("The Sentinels' user needs their password too");
        }
        if (redis != null && maxBytes != null) {
            throw new IllegalArgumentException("With Redis, its own maxmemory is the limit of memory");
        }
        if (idWindow.compareTo(deadline) < 0) {
            throw new IllegalArgumentException(
                    "The id window is shorter than the deadline, so a retry could take twice");
        }
        return new TokenService(this);
    }

    RedisSettings redisSettings(String uri) {
        return new RedisSettings(
                uri,
                redisPassword,
                sentinelUser,
                sentinelPassword,
                redisAuthorities,
                redisCertificate,
                replicas,
                disk,
                deadline,
                idWindow);
    }
}
