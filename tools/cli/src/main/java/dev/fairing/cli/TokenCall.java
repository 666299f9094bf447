package dev.fairing.cli;

import dev.fairing.reports.Figures;
import dev.fairing.tokens.Outcome;
import dev.fairing.tokens.TokenClient;
import dev.fairing.tokens.TokenClientBuilder;
import dev.fairing.tokens.TokenRequest;
import dev.fairing.tokens.TokenResult;
import dev.fairing.tokens.TokenServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The key and the options of one request to a token server. It sends that, and prints the result. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TokenCall {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "KEY", description = "The stock's key.")
    String key;

    @Option(
            names = "--server",
            paramLabel = "HOST:PORT",
            description = "The servers, separated by commas. Default: ${DEFAULT-VALUE}.")
    private String servers = "127.0.0.1:" + TokenServer.DEFAULT_PORT;

    @Option(
            names = "--id",
            paramLabel = "TEXT",
            description = "The request's id, which makes it safe to repeat. Default: a new one.")
    private String id = "";

    @Option(names = "--secret-file", paramLabel = "FILE", description = "A file that holds the server's secret.")
    private @Nullable Path secretFile;

    @Option(names = "--tls", description = "Speak TLS.")
    private boolean tls;

    @Option(
            names = "--cacert",
            paramLabel = "FILE",
            description = "Speak TLS, and trust the certificates of this PEM file.")
    private @Nullable Path authorities;

    @Option(names = "--timeout", paramLabel = "TIME", description = "How long to keep trying. Default: 5s.")
    private Duration timeout = Duration.ofSeconds(5);

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    /** Returns the exit status. */
    int send(TokenRequest request) {
        TokenResult result;
        try (TokenClient client = client()) {
            result = client.send(request.withId(id)).join();
        }
        if (json) {
            spec.commandLine().getOut().println(result);
        } else if (result.message().isEmpty()) {
            spec.commandLine()
                    .getOut()
                    .println(words(result)
                            + (result.remaining() < 0 ? "" : ", " + result.remaining() + " remaining")
                            + (result.replayed() ? " (as first answered)" : ""));
        } else {
            String again = result.outcome() == Outcome.OUTCOME_UNKNOWN
                            && !result.request().id().isEmpty()
                    ? ". Repeat it with --id " + result.request().id()
                    : "";
            spec.commandLine()
                    .getErr()
                    .println("fairing: " + Figures.printable(words(result) + ": " + result.message() + again));
        }
        return switch (result.outcome()) {
            case GRANTED -> 0;
            case INVALID -> 2;
            case SOLD_OUT -> 3;
            case OUTCOME_UNKNOWN -> 4;
            default -> 1;
        };
    }

    private static String words(TokenResult result) {
        return result.outcome().toString().replace('_', ' ');
    }

    private TokenClient client() {
        TokenClientBuilder client = TokenClient.builder(servers).timeout(timeout);
        Optional.ofNullable(secretFile).map(TextFiles::secret).ifPresent(client::secret);
        return (authorities != null ? client.tls(authorities) : tls ? client.tls() : client).start();
    }
}
