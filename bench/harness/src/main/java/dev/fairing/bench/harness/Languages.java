package dev.fairing.bench.harness;

import static dev.fairing.bench.harness.Report.format;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Loads the greeting in each language, and then has JMH time its string building alone. */
record Languages(Load load) implements Work {
    @Override
    public Call firstCall() {
        return load.call();
    }

    @Override
    public void measure(Case chosen, List<RunningServer> servers, Run run) throws IOException, InterruptedException {
        load.measure(chosen, servers, run);
        Path results = run.scratch().resolve("jmh.json");
        Map<String, String> titles = new LinkedHashMap<>();
        servers.forEach(each -> titles.put(each.server().name(), each.server().title()));
        titles.put("formatted", "Java, by `String.formatted`");
        System.err.println("  JMH");
        List<String> command = new ArrayList<>(List.of(
                Launcher.JAVA,
                "-cp",
                Launcher.classPath("languages"),
                "org.openjdk.jmh.Main",
                "-rf",
                "json",
                "-rff",
                results.toString()));
        command.addAll(List.of("-bm avgt -tu ns -f 2 -wi 4 -w 1 -i 4 -r 1 -prof gc -foe true".split(" ", -1)));
        command.add("Strings\\.(" + String.join("|", titles.keySet()) + ")$");
        Children.run(command, 1);
        Map<String, JsonNode> byName = new HashMap<>();
        new ObjectMapper()
                .readTree(results.toFile())
                .forEach(result -> byName.put(result.get("benchmark").asText().replaceFirst(".*\\.", ""), result));
        Table table = new Table(1, List.of("Language", "ns", "± at 99.9%", "Bytes allocated"));
        titles.forEach((name, title) -> {
            JsonNode result = requireNonNull(byName.get(name), name);
            table.add(List.of(
                    title,
                    format("%.0f", result.at("/primaryMetric/score").asDouble()),
                    format("%.0f", result.at("/primaryMetric/scoreError").asDouble()),
                    format(
                            "%.0f",
                            result.at("/secondaryMetrics/gc.alloc.rate.norm/score")
                                    .asDouble())));
        });
        run.report().print("Building the greeting's text, under JMH", table);
    }
}
