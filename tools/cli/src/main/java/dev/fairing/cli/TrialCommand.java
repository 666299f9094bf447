package dev.fairing.cli;

import dev.fairing.agent.FairingAgent;
import dev.fairing.load.run.Pace;
import dev.fairing.reports.Document;
import dev.fairing.reports.Figures;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.Source;
import dev.fairing.requests.address.Endpoint;
import dev.fairing.requests.client.Client;
import dev.fairing.trial.ServiceFailure;
import dev.fairing.trial.Trial;
import dev.fairing.trial.TrialReport;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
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
        name = "trial",
        customSynopsis = "fairing trial [OPTIONS] -- COMMAND...",
        description = {
            "Starts your Dropwizard service twice, as stock and on Fairing's connector. It compares their replies and measures their CPU.",
            "The service needs no change to its code, its build or its YAML. Exits with 0 if the replies are the same.",
            ""
        },
        footer = {
            "",
            "Examples:",
            "  fairing trial --mix mix.yml -- java -jar service.jar server config.yml",
            "  fairing trial --log access.log -H @login.txt -- java -jar service.jar server config.yml"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TrialCommand implements Callable<Integer>, Lasting {
    private static final int COMPARED_AT_ONCE = 4;

    @Spec
    private CommandSpec spec;

    @Parameters(arity = "1..*", paramLabel = "COMMAND", description = "What starts the service, after --.")
    private List<String> command;

    @Mixin
    private ComparingOptions comparing;

    @Option(
            names = "--repeat-writes",
            description = "As --writes, and measure those requests too, which sends each many thousands of times.")
    private boolean repeatWrites;

    @Option(names = "--rounds", paramLabel = "N", description = "Rounds of measuring. Default: 5.")
    private int rounds = 5;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Quantities.Seconds.class,
            description = "How long each measurement of a round takes. Default: 2s.")
    private double duration = 2;

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            converter = Quantities.Seconds.class,
            description = "The longest that a copy is warmed up. Default: 3m.")
    private double warmUp = 180;

    @Option(
            names = "--rate",
            paramLabel = "N",
            converter = Quantities.Rate.class,
            description =
                    "Requests a second at which to measure the saving and p99. Default: half of what the slower copy can take.")
    private @Nullable Double rate;

    @Option(names = "--connections", paramLabel = "N", description = "Connections of the load. Default: 64.")
    private int connections = 64;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Threads that send. Default: half the cores, at most 8.")
    private int threads = PaceOptions.DEFAULT_THREADS;

    @Option(
            names = "--start-timeout",
            paramLabel = "TIME",
            converter = Quantities.Seconds.class,
            description = "How long a copy may take to start. Default: 2m.")
    private double startTimeout = 120;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            description = "Where to write the report. Default: ${DEFAULT-VALUE}.")
    private Path html = Path.of("trial.html");

    private final CompletableFuture<?> interrupt;

    TrialCommand(CompletableFuture<?> interrupt) {
        this.interrupt = interrupt;
    }

    @Override
    public Integer call() {
        Secrets secrets = comparing.newSecrets();
        Trial.Options options = Usage.check(spec, () -> options(secrets));
        Function<Client, Source> source = Usage.check(spec, comparing.source::open);
        PrintWriter err = spec.commandLine().getErr();
        err.println(
                "Two copies of the service will run at once against its configuration, on free loopback ports. Both use its");
        err.println("databases, queues and log files, run its scheduled jobs, and are loaded flat out for some minutes"
                + (repeatWrites
                        ? ", with writes."
                        : options.verify().writes() ? ". Each write is sent once to each." : ", with reads only."));
        err.println("Ctrl-C stops both.");
        err.println();
        err.flush();
        Progress progress = new Progress(err);
        try {
            Trial.Result result =
                    new Trial(options, secrets, progress::step, interrupt).run(source, progress::comparing);
            progress.clear();
            Document report = TrialReport.of(result, secrets);
            PrintWriter out = spec.commandLine().getOut();
            out.print(report.toText());
            out.flush();
            report.writePage(html);
            out.println("\nThe report is in " + html + ".");
            return result.replies().same() && !result.interrupted() ? 0 : 1;
        } catch (ServiceFailure failure) {
            progress.clear();
            failure.output()
                    .forEach(line -> err.println(
                            "  | " + Figures.printable(secrets.maskFields(line).replace("\t", "    "))));
            throw new ToolException(failure.getMessage()
                    + (failure.output().isEmpty() ? " It printed nothing." : " Its last output is above."));
        } finally {
            progress.clear();
        }
    }

    private static Path agent() {
        return Path.of(URI.create(FairingAgent.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
    }

    private Trial.Options options(Secrets secrets) {
        PaceOptions.requireWithin("--rounds", rounds, 1, 100, "");
        PaceOptions.requireWithin("--duration", duration, 0.1, 600, " s");
        PaceOptions.requireWithin("--start-timeout", startTimeout, 0.1, 3_600, " s");
        Outputs.requireWritable(Stream.of(html), comparing.files().toList());
        // The copies are this command's own, on loopback, where no certificate names them.
        Client.Settings client = comparing.client(new Endpoint.Trust(true, null), secrets);
        return new Trial.Options(
                command,
                agent(),
                startTimeout,
                rounds,
                PaceOptions.checked(rate, warmUp, duration, client.timeoutSeconds(), connections, threads),
                repeatWrites,
                client,
                comparing.verifier(repeatWrites || comparing.source.writes(), Pace.MAX_RATE, COMPARED_AT_ONCE));
    }
}
