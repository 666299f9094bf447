package dev.fairing.cli;

import dev.fairing.assets.Precompress;
import dev.fairing.reports.Figures;
import dev.fairing.reports.ToolException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "precompress",
        description = {"Writes .gz, .br and .zst beside each file that gains from them, unless they are current.", ""},
        footer = {"", "Example:", "  fairing precompress dist"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PrecompressCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "The folder, with all below it.")
    private Path folder;

    @Override
    public Integer call() {
        Progress progress = new Progress(spec.commandLine().getErr());
        String saving;
        try {
            saving = Precompress.folder(folder, line -> progress.show(Figures.printable(line)));
        } catch (IOException e) {
            throw new CommandFailure(
                    e instanceof FileSystemException failed
                            ? "Cannot compress at " + failed.getFile() + ": " + ToolException.reason(e)
                            : String.valueOf(e.getMessage()),
                    e);
        } finally {
            progress.clear();
        }
        spec.commandLine().getOut().println(saving);
        return 0;
    }
}
