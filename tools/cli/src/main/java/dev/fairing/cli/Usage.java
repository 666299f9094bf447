package dev.fairing.cli;

import dev.fairing.reports.ToolException;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Turns a problem with the options, or with a file that they name, into a wrong command line. */
final class Usage {
    private Usage() {}

    static <T> T check(CommandSpec command, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (ToolException e) {
            throw new ParameterException(command.commandLine(), e.getMessage());
        }
    }
}
