package dev.fairing.cli;

import dev.fairing.standalone.FairingServer;
import dev.fairing.standalone.ServerBuilder;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command's server listens. */
final class ServerOptions {
    @Option(names = "--port", paramLabel = "N", description = "The port, or 0 for any. Default: ${DEFAULT-VALUE}.")
    private int port = 8080;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "The address to listen on. Default: all.")
    private @Nullable String host;

    @Option(
            names = "--admin-port",
            paramLabel = "N",
            description = "The port of health, metrics and any writes. Default: one that is free.")
    private int adminPort;

    @Option(
            names = "--admin-host",
            paramLabel = "ADDRESS",
            description = "The address of that port, which has no login. Default: ${DEFAULT-VALUE}.")
    private String adminHost = "127.0.0.1";

    @Option(names = "--no-access-log", description = "Do not log requests to standard output.")
    private boolean quiet;

    ServerBuilder builder() {
        ServerBuilder builder =
                FairingServer.builder().port(port).adminHost(adminHost).adminPort(adminPort);
        if (host != null) {
            builder.host(host);
        }
        return quiet ? builder.withoutAccessLog() : builder;
    }

    static FairingServer start(ServerBuilder builder) {
        try {
            return builder.start();
        } catch (UncheckedIOException e) {
            throw new CommandFailure(String.valueOf(e.getMessage()), e);
        }
    }
}
