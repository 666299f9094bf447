package dev.fairing.cli;

import dev.fairing.requests.address.Endpoint;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which certificates to accept. */
final class TrustOptions {
    @Option(names = "--cacert", paramLabel = "FILE", description = "A PEM file of the certificates to trust.")
    private @Nullable Path authorities;

    @Option(
            names = {"-k", "--insecure"},
            description = "Accept any certificate.")
    private boolean insecure;

    Endpoint.Trust trust() {
        return new Endpoint.Trust(insecure, authorities);
    }

    Stream<Path> files() {
        return Stream.ofNullable(authorities);
    }
}
