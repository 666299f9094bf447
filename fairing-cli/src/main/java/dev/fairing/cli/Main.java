package dev.fairing.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.load.run.Figures;
import dev.fairing.load.run.LoadException;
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
    private Main() {}

    /** Runs one command, and exits. */
    public static void main(String[] args) {
        CompletableFuture<Void> interrupt = new CompletableFuture<>();
        CompletableFuture<Void> reported = new CompletableFuture<>();
        // Ctrl-C only asks the command to finish, and the JVM waits for its report.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            interrupt.complete(null);
            reported.completeOnTimeout(null, 30, SECONDS).join();
        }));
        int status = 1;
        try {
            status = commandLine(interrupt).execute(args);
        } finally {
            reported.complete(null);
        }
        System.exit(status);
    }

    static CommandLine commandLine(CompletableFuture<?> interrupt) {
        return new CommandLine(new Main())
                .addSubcommand(new LoadCommand(interrupt))
                .addSubcommand(new CompareCommand())
                // An argument that starts with @ is a body, as in curl.
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((wrong, args) -> {
                    CommandLine command = wrong.getCommandLine();
                    complain(
                            command,
                            String.valueOf(wrong.getMessage()).replaceFirst("\\.$", "") + ". See '"
                                    + command.getCommandSpec().qualifiedName() + " --help'.");
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof LoadException)) {
                        throw failure;
                    }
                    complain(command, String.valueOf(failure.getMessage()));
                    return CommandLine.ExitCode.SOFTWARE;
                });
    }

    private static void complain(CommandLine command, String message) {
        command.getErr().println("fairing: " + Figures.printable(message));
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
