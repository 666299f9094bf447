package dev.fairing.cli;

import dev.fairing.load.report.HtmlReport;
import dev.fairing.load.report.Summary;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.RunFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "compare",
        description = {"Prints saved runs side by side, and overlays them in a report that works offline.", ""},
        footer = {"", "Example:", "  fairing compare before.json after.json --html both.html"})
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CompareCommand implements Callable<Integer> {
    /** The report has no more colours. */
    private static final int MAX_RUNS = 8;

    @Spec
    private CommandSpec spec;

    @Parameters(arity = "1..*", paramLabel = "RUN", description = "Up to " + MAX_RUNS + " files of load --json.")
    private List<Path> files;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            description = "Where to write the report. Default: ${DEFAULT-VALUE}.")
    private Path html = Path.of("compare.html");

    @Override
    public Integer call() {
        if (files.size() > MAX_RUNS) {
            throw new ParameterException(
                    spec.commandLine(), "At most " + MAX_RUNS + " runs can be compared, and there are " + files.size());
        }
        Outputs.requireWritable(Stream.of(html), files);
        boolean namesDiffer =
                files.stream().map(CompareCommand::nameOf).distinct().count() == files.size();
        Map<String, Run> runs = new LinkedHashMap<>();
        files.forEach(file -> runs.put(namesDiffer ? nameOf(file) : file.toString(), RunFiles.read(file)));
        HtmlReport.write(runs, html);
        spec.commandLine().getOut().println(Summary.comparing(runs) + "\nThe charts are in " + html + ".");
        return 0;
    }

    private static String nameOf(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?i)\\.json$", "");
    }
}
