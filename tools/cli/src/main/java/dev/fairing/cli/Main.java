package dev.fairing.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.reports.Figures;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Secrets;
import dev.fairing.views.ViewException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The program behind bin/fairing. It exits with 0 for success, 1 for failure and 2 for a wrong command line. */
@Command(
        name = "fairing",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        sortOptions = false,
        usageHelpWidth = 100,
        abbreviateSynopsis = true,
        description = "Fairing's tools.",
        footer = {"", "Example:", "  fairing load http://localhost:8080/hello-world --rate 1000 --duration 10s"})
public final class Main {
    private static final long PATIENCE_SECONDS = 60;

    private Main() {}

    /** Runs one command, and exits. */
    public static void main(String[] args) {
        CompletableFuture<Void> interrupt = new CompletableFuture<>();
        CompletableFuture<Void> reported = new CompletableFuture<>();
        CommandLine line = commandLine(interrupt).setExecutionStrategy(parsed -> {
            if (parsed.asCommandLineList().stream()
                    .anyMatch(each -> each.getCommandSpec().userObject() instanceof Lasting)) {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                    interrupt.complete(null);
                    reported.completeOnTimeout(null, PATIENCE_SECONDS, SECONDS).join();
                }));
            }
            return new CommandLine.RunLast().execute(parsed);
        });
        int status = 1;
        try {
            status = line.execute(args);
        } finally {
            reported.complete(null);
        }
        System.exit(status);
    }

    static CommandLine commandLine(CompletableFuture<?> interrupt) {
        return new CommandLine(new Main())
                .addSubcommand(new TrialCommand(interrupt))
                .addSubcommand(new VerifyCommand(interrupt))
                .addSubcommand(new LoadCommand(interrupt))
                .addSubcommand(new CompareCommand())
                .addSubcommand(new PrecompressCommand())
                .addSubcommand(new ServeCommand(interrupt))
                .addSubcommand(new CommandLine(new ViewsCommand()).addSubcommand(new ViewsServeCommand(interrupt)))
                .addSubcommand(new CommandLine(new TokensCommand()).addSubcommand(new TokensServeCommand(interrupt)))
                // An argument that starts with @ is a body, as in curl.
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, new Quantities.Time())
                .setParameterExceptionHandler((wrong, args) -> {
                    CommandLine command = wrong.getCommandLine();
                    complain(
                            command,
                            String.valueOf(wrong.getMessage()).replaceFirst("\\.$", "") + ". See '"
                                    + command.getCommandSpec().qualifiedName() + " --help'.");
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    boolean misused = failure instanceof IllegalArgumentException;
                    if (!misused
                            && !(failure instanceof ToolException
                                    || failure instanceof ViewException
                                    || failure instanceof UncheckedIOException
                                    || failure instanceof CommandFailure)) {
                        throw failure;
                    }
                    complain(command, String.valueOf(failure.getMessage()));
                    return misused ? CommandLine.ExitCode.USAGE : CommandLine.ExitCode.SOFTWARE;
                });
    }

    private static void complain(CommandLine command, String message) {
        command.getErr().println("fairing: " + Figures.printable(Secrets.hideParameters(message)));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "fairing "
                        + java.util.ResourceBundle.getBundle("dev.fairing.cli.version")
                                .getString("version")
            };
        }
    }
}
