package dev.fairing.cli;

import dev.fairing.requests.Secrets;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.client.Client;
import dev.fairing.verify.IgnoreRules;
import dev.fairing.verify.Verifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What verify and trial both need to compare replies. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ComparingOptions {
    @Mixin
    SourceOptions source;

    @Mixin
    private HeaderOptions headers;

    @Option(
            names = "--ignore",
            paramLabel = "RULE",
            description =
                    "What is no difference: header:NAME, a JSON path such as '$.items[*].id', text:REGEX, or body.")
    private List<String> ignore = new ArrayList<>();

    @Option(
            names = "--draws",
            paramLabel = "N",
            description = "How often to compare a read whose values the mix draws. Default: 20.")
    private int draws = 20;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = Quantities.Seconds.class,
            description = "How long to wait for a connection, and again for a reply. Default: 10s.")
    private double timeout = 10;

    @Option(
            names = "--reveal",
            description = "Show parameters, bodies and values that could be secrets. Those known to be stay masked.")
    private boolean reveal;

    Secrets newSecrets() {
        return new Secrets(reveal);
    }

    Stream<Path> files() {
        return Stream.concat(source.files(), headers.files());
    }

    Client.Settings client(Endpoint.Trust trust, Secrets secrets) {
        PaceOptions.requireWithin("--timeout", timeout, 0.001, 3_600, " s");
        return new Client.Settings(trust, headers.read(secrets), timeout);
    }

    Verifier.Options verifier(boolean writes, double rate, int connections) {
        PaceOptions.requireWithin("--draws", draws, 1, 1_000_000, "");
        return new Verifier.Options(writes, rate, connections, draws, new IgnoreRules(ignore));
    }
}
