package dev.fairing.cli;

import dev.fairing.tokens.TokenServiceBuilder;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach the Redis of a token server, and what to wait for there. */
final class RedisOptions {
    @Option(
            names = "--redis",
            paramLabel = "URI",
            description =
                    "redis://HOST:PORT for one node or a cluster, or redis-sentinel://HOST:PORT,HOST:PORT#MASTER. With rediss for TLS.")
    private @Nullable String uri;

    @Option(names = "--redis-password-file", paramLabel = "FILE", description = "A file that holds its password.")
    private @Nullable Path password;

    @Option(
            names = "--sentinel-password-file",
            paramLabel = "FILE",
            description = "A file that holds the Sentinels' own password.")
    private @Nullable Path sentinelPassword;

    @Option(names = "--sentinel-user", paramLabel = "NAME", description = "The Sentinels' user who has that password.")
    private @Nullable String sentinelUser;

    @Option(
            names = "--redis-cacert",
            paramLabel = "FILE",
            description = "A PEM file of the certificates by which to trust Redis.")
    private @Nullable Path authorities;

    @Option(names = "--redis-cert", paramLabel = "FILE", description = "A PEM certificate chain to show to Redis.")
    private @Nullable Path certificates;

    @Option(names = "--redis-key", paramLabel = "FILE", description = "Its PEM key.")
    private @Nullable Path key;

    @Option(
            names = "--wait-for-replicas",
            paramLabel = "N",
            description = "Grant only what so many replicas have (WAIT). Default: all that could take over.")
    private @Nullable Integer replicas;

    @Option(names = "--wait-for-disk", description = "Grant only what is on their disks and the master's (WAITAOF).")
    private boolean disk;

    boolean isSet() {
        return uri != null;
    }

    void applyTo(TokenServiceBuilder service) {
        service.waitForDisk(disk);
        Optional.ofNullable(replicas).ifPresent(service::waitForReplicas);
        Optional.ofNullable(uri).ifPresent(service::redis);
        Optional.ofNullable(password).map(TextFiles::secret).ifPresent(service::redisPassword);
        Optional.ofNullable(sentinelPassword).map(TextFiles::secret).ifPresent(service::sentinelPassword);
        Optional.ofNullable(authorities).ifPresent(service::redisAuthorities);
        Optional.ofNullable(sentinelUser).ifPresent(service::sentinelUser);
        if (certificates != null && key != null) {
            service.redisCertificate(certificates, key);
        } else if (certificates != null || key != null) {
            throw new IllegalArgumentException("--redis-cert and --redis-key go together");
        }
    }
}
