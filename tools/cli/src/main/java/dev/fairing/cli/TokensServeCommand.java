package dev.fairing.cli;

import dev.fairing.netty.Tls;
import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.HealthCheck;
import dev.fairing.tokens.TokenServer;
import dev.fairing.tokens.TokenServerBuilder;
import dev.fairing.tokens.TokenService;
import dev.fairing.tokens.TokenServiceBuilder;
import dev.fairing.tokens.TokensResource;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = {
            "Serves stocks of tokens over TCP, and on the admin port over HTTP.",
            "Without --redis they are in memory alone.",
            ""
        },
        footer = {
            "",
            "Example:",
            "  fairing tokens serve --redis redis://localhost:6379 --admin-port 8089 --change-log changes.log"
        })
final class TokensServeCommand implements Callable<Integer>, Lasting {
    private static final Logger LOG = LoggerFactory.getLogger(TokensServeCommand.class);

    @Option(names = "--port", paramLabel = "N", description = "The port, or 0 for any. Default: ${DEFAULT-VALUE}.")
    private int port = TokenServer.DEFAULT_PORT;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "The address to listen on. Default: ${DEFAULT-VALUE}.")
    private String host = "127.0.0.1";

    @Mixin
    private AdminOptions admin = new AdminOptions();

    @Option(
            names = "--secret-file",
            paramLabel = "FILE",
            description = "A file that holds the secret that clients must show.")
    private @Nullable Path secretFile;

    @Option(names = "--tls-cert", paramLabel = "FILE", description = "Speak TLS with this PEM certificate chain.")
    private @Nullable Path certificates;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its PEM key.")
    private @Nullable Path key;

    @Option(names = "--deadline", paramLabel = "TIME", description = "How long a request may take. Default: 2s.")
    private @Nullable Duration deadline;

    @Option(
            names = "--id-window",
            paramLabel = "TIME",
            description = "How long an id is remembered at least. Default: 5m.")
    private @Nullable Duration idWindow;

    @Option(names = "--change-log", paramLabel = "FILE", description = "Append a line of JSON for each change.")
    private @Nullable Path changeLog;

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            converter = Quantities.Bytes.class,
            description = "The memory for stocks and ids without Redis, as in 1GiB. Default: half the heap.")
    private @Nullable Long maxBytes;

    @Mixin
    private RedisOptions redis = new RedisOptions();

    private final CompletableFuture<?> interrupt;

    TokensServeCommand(CompletableFuture<?> interrupt) {
        this.interrupt = interrupt;
    }

    @Override
    public Integer call() {
        if ((certificates == null) != (key == null)) {
            throw new IllegalArgumentException("--tls-cert and --tls-key go together");
        }
        Tls tls = certificates == null || key == null ? null : Tls.fromPem(certificates, key);
        String secret = secretFile == null ? null : TextFiles.secret(secretFile);
        try (TokenService service = settings().start();
                FairingServer http = admin.builder()
                        .withoutApplicationPort()
                        .withoutAccessLog()
                        .registerOnAdminPort(new TokensResource(service))
                        .registerOnAdminPort(new TokensGuard(secret))
                        .healthCheck("tokens", HealthCheck.unless(service::fault))
                        .start();
                TokenServer server = listen(service, secret, tls)) {
            AdminOptions.show(service.meters(), http);
            LOG.info(
                    "Serving tokens on port {}, admin on {}. {}",
                    server.port(),
                    http.adminPort(),
                    redis.isSet()
                            ? "They are in Redis."
                            : "They are in memory, and are lost when this stops. Give --redis to keep or share them.");
            interrupt.join();
        }
        return 0;
    }

    private TokenServiceBuilder settings() {
        TokenServiceBuilder service = TokenService.builder();
        redis.applyTo(service);
        Optional.ofNullable(deadline).ifPresent(service::deadline);
        Optional.ofNullable(idWindow).ifPresent(service::idWindow);
        Optional.ofNullable(changeLog).ifPresent(service::changeLog);
        Optional.ofNullable(maxBytes).ifPresent(service::maxMemory);
        return service;
    }

    private TokenServer listen(TokenService service, @Nullable String secret, @Nullable Tls tls) {
        TokenServerBuilder server = TokenServer.builder(service).host(host).port(port);
        Optional.ofNullable(secret).ifPresent(server::secret);
        Optional.ofNullable(tls).ifPresent(server::tls);
        return server.start();
    }
}
