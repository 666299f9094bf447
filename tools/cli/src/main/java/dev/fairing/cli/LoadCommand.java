package dev.fairing.cli;

import dev.fairing.load.RateSearch;
import dev.fairing.load.Rehearsal;
import dev.fairing.load.Runner;
import dev.fairing.load.generator.Generator;
import dev.fairing.load.generator.Protocol;
import dev.fairing.load.report.HtmlReport;
import dev.fairing.load.report.IntervalLog;
import dev.fairing.load.report.Summary;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.RunFiles;
import dev.fairing.load.run.Search;
import dev.fairing.load.verdict.Expectations;
import dev.fairing.load.verdict.Objective;
import dev.fairing.reports.Figures;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.Secrets;
import dev.fairing.requests.address.Url;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "load",
        description = {
            "Loads an HTTP or token server, measures its latency, and names the bottleneck.",
            "Exits with 1 if a request fails or an objective is missed. Ctrl-C still reports.",
            ""
        },
        footer = {
            "",
            "Examples:",
            "  fairing load http://localhost:8080/hello-world --rate 1000 --duration 10s --html run.html",
            "  fairing load http://localhost:8080/hello-world --find-max --slo p99=20ms --admin 8081",
            "  fairing load tokens://localhost:8088/tickets --connections 8 --streams 32"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class LoadCommand implements Callable<Integer>, Lasting {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "URL", description = "What to request, the server of a --mix, or tokens://HOST:PORT/KEY.")
    private String address;

    @Mixin
    private PaceOptions paceOptions;

    @Mixin
    private RequestOptions requests;

    @Mixin
    private WatchOptions watch;

    @Option(
            names = "--slo",
            split = ",",
            paramLabel = "FIGURE=TIME",
            converter = Quantities.Slo.class,
            description = "An objective for mean, p50, p90, p99, p99.9 or max, as in p99=20ms.")
    private List<Objective> objectives = new ArrayList<>();

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            converter = Quantities.Share.class,
            description = "The share of requests that may fail, as in 0.1%%. Default: none.")
    private double tolerance;

    @Option(
            names = "--find-max",
            description = "Find the highest rate that meets --slo, in trials of --duration. --rate is the first.")
    private boolean findMax;

    @Option(names = "--json", paramLabel = "FILE", description = "Save the run.")
    private @Nullable Path json;

    @Option(names = "--html", paramLabel = "FILE", description = "Write a report that works offline.")
    private @Nullable Path html;

    @Option(names = "--hlog", paramLabel = "FILE", description = "Write an HdrHistogram interval log of the latencies.")
    private @Nullable Path hlog;

    private final CompletableFuture<?> interrupt;

    LoadCommand(CompletableFuture<?> interrupt) {
        this.interrupt = interrupt;
    }

    @Override
    public Integer call() {
        Progress progress = new Progress(spec.commandLine().getErr());
        try {
            progress.show("Preparing");
            Pace pace = Usage.check(spec, paceOptions::pace);
            Url url = Usage.check(spec, this::checkedUrl);
            Runner.Watch watched = Usage.check(spec, () -> watch.watch(url));
            Protocol protocol = Usage.check(spec, () -> requests.protocol(url, pace.timeoutSeconds(), progress::note))
                    .get();
            Runner runner = Usage.check(
                    spec,
                    () -> new Runner(
                            Secrets.hide(url.toString()),
                            protocol,
                            watched,
                            new Expectations(objectives, tolerance),
                            interrupt));
            Rehearsal.run(runner.protocol(), findMax ? 0 : pace.rate(), interrupt);
            try (IntervalLog log = hlog == null ? null : new IntervalLog(hlog)) {
                Function<Pace, Run> once = each -> runner.run(each, observer(each, progress, log));
                return report(
                        findMax ? RateSearch.find(pace, once, trial -> tell(trial, progress)) : once.apply(pace),
                        progress);
            }
        } finally {
            progress.clear();
        }
    }

    private Url checkedUrl() {
        if (findMax && objectives.isEmpty()) {
            throw new ToolException("--find-max needs an objective, such as --slo p99=20ms.");
        }
        PaceOptions.requireWithin("--tolerance", tolerance * 100, 0, 100, "%");
        Outputs.requireWritable(Stream.of(json, html, hlog), requests.files());
        return Url.parse(address);
    }

    private static Generator.Observer observer(Pace pace, Progress progress, @Nullable IntervalLog log) {
        return new Generator.Observer() {
            @Override
            public void starting(long windowStart, long windowEnd) {
                progress.starting(pace);
            }

            @Override
            public void second(Measurement.Second second, Histogram latency) {
                progress.second(pace, second);
                if (log != null) {
                    log.add(latency);
                }
            }
        };
    }

    private void tell(Search.Trial trial, Progress progress) {
        progress.clear();
        spec.commandLine()
                .getOut()
                .println("At " + Figures.rate(trial.rate()) + ": "
                        + (trial.missed().isEmpty()
                                ? "passed, with p99 at " + Figures.millis(trial.p99Millis())
                                : String.join("; ", trial.missed())));
    }

    private int report(Run run, Progress progress) {
        progress.clear();
        PrintWriter out = spec.commandLine().getOut();
        out.print((findMax ? "\n" : "") + Summary.of(run));
        out.flush();
        if (json != null) {
            RunFiles.write(run, json);
        }
        if (html != null) {
            HtmlReport.write(Map.of(run.url(), run), html);
        }
        Search search = run.search();
        return run.missed().isEmpty() && (search == null || search.maxRate() > 0) ? 0 : 1;
    }
}
