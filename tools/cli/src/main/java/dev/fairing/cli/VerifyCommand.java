package dev.fairing.cli;

import dev.fairing.load.run.Pace;
import dev.fairing.reports.Document;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.Source;
import dev.fairing.requests.address.Url;
import dev.fairing.requests.client.Client;
import dev.fairing.verify.Verification;
import dev.fairing.verify.Verifier;
import dev.fairing.verify.VerifyReport;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "verify",
        description = {
            "Sends the same requests to two HTTP servers, and shows where their replies differ.",
            "Exits with 0 if they are the same, and with 1 if they differ or nothing was proved.",
            ""
        },
        footer = {
            "",
            "Examples:",
            "  fairing verify http://localhost:8080 http://localhost:9080 --mix mix.yml",
            "  fairing verify http://localhost:8080 http://localhost:9080 --log access.log.gz -H @login.txt"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class VerifyCommand implements Callable<Integer>, Lasting {
    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "BASELINE_URL", description = "The server whose replies are right.")
    private String baseline;

    @Parameters(index = "1", paramLabel = "CANDIDATE_URL", description = "The server that should give the same.")
    private String candidate;

    @Mixin
    private ComparingOptions comparing;

    @Mixin
    private TrustOptions trust;

    @Option(
            names = "--rate",
            paramLabel = "N",
            converter = Quantities.Rate.class,
            description = "The most requests a second that either server gets. Default: 500.")
    private double rate = 500;

    @Option(names = "--connections", paramLabel = "N", description = "Reads to compare at once. Default: 4.")
    private int connections = 4;

    @Option(names = "--html", paramLabel = "FILE", description = "Also write the report as a page that works offline.")
    private @Nullable Path html;

    private final CompletableFuture<?> interrupt;

    VerifyCommand(CompletableFuture<?> interrupt) {
        this.interrupt = interrupt;
    }

    @Override
    public Integer call() {
        Secrets secrets = comparing.newSecrets();
        Client.Settings settings = Usage.check(spec, () -> comparing.client(trust.trust(), secrets));
        Verifier.Options options = Usage.check(spec, this::options);
        Function<Client, Source> source = Usage.check(spec, comparing.source::open);
        Progress progress = new Progress(spec.commandLine().getErr());
        try (Client first = new Client(Usage.check(spec, () -> httpUrl(baseline)), settings);
                Client second = new Client(Usage.check(spec, () -> httpUrl(candidate)), settings)) {
            Verification result = new Verifier(first, second, options, secrets, interrupt)
                    .run(source.apply(first), progress::comparing);
            progress.clear();
            Document report = VerifyReport.of(result, first.url(), second.url());
            spec.commandLine().getOut().print(report.toText());
            spec.commandLine().getOut().flush();
            if (html != null) {
                report.writePage(html);
            }
            return result.same() ? 0 : 1;
        } finally {
            progress.clear();
        }
    }

    private Verifier.Options options() {
        PaceOptions.requireWithin("--rate", rate, 0.001, Pace.MAX_RATE, "");
        PaceOptions.requireWithin("--connections", connections, 1, 256, "");
        Outputs.requireWritable(
                Stream.of(html), Stream.concat(comparing.files(), trust.files()).toList());
        return comparing.verifier(comparing.source.writes(), rate, connections);
    }

    private static Url httpUrl(String text) {
        Url url = Url.parse(text);
        if (url.isTokens()) {
            throw new ToolException("The URL " + text + " must start with http:// or https://.");
        }
        return url;
    }
}
