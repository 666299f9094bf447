package dev.fairing.cli;

import dev.fairing.standalone.ServerBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a command's server listens. */
final class ServerOptions {
    @Option(names = "--port", paramLabel = "N", description = "The port, or 0 for any. Default: ${DEFAULT-VALUE}.")
    private int port = 8080;

    @Option(names = "--host", paramLabel = "ADDRESS", description = "The address to listen on. Default: all.")
    private @Nullable String host;

    @Mixin
    private AdminOptions admin = new AdminOptions();

    @Option(names = "--no-access-log", description = "Do not log requests to standard output.")
    private boolean quiet;

    ServerBuilder builder() {
        ServerBuilder builder = admin.builder().port(port);
        if (host != null) {
            builder.host(host);
        }
        return quiet ? builder.withoutAccessLog() : builder;
    }
}
