package dev.fairing.load.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.RunFiles;
import dev.fairing.reports.Page;
import dev.fairing.reports.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** One page that needs no network: uPlot, a script that draws with it, and the runs as data. */
public final class HtmlReport {
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";

    private HtmlReport() {}

    /** Several runs are overlaid, each under its name. */
    public static void write(Map<String, Run> runs, Path file) {
        ObjectNode data = JsonNodeFactory.instance.objectNode();
        ArrayNode table = data.putArray("table");
        Summary.table(runs).forEach(row -> row.forEach(table.addArray()::add));
        data.put("caveat", Summary.unlike(runs.values()).orElse(""));
        ArrayNode list = data.putArray("runs");
        runs.forEach((name, run) -> list.addObject()
                .put("name", name)
                .put("finding", String.join(" ", Summary.finding(run.search())))
                .put("summary", Summary.of(run))
                .setAll((ObjectNode) RunFiles.toTree(run)));
        try {
            Files.writeString(
                    file,
                    resource("report.html")
                            .formatted(
                                    resource(UPLOT + "uPlot.min.css") + Page.styleSheet(),
                                    // Without a "<", no text can end the element that holds it.
                                    data.toString().replace("<", "\\u003c"),
                                    resource(UPLOT + "uPlot.iife.min.js"),
                                    resource("report.js")));
        } catch (IOException e) {
            throw new ToolException("Cannot write " + file, e);
        }
    }

    private static String resource(String name) throws IOException {
        return Page.resource(HtmlReport.class, name);
    }
}
