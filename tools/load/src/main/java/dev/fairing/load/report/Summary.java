package dev.fairing.load.report;

import static dev.fairing.reports.Figures.bitRate;
import static dev.fairing.reports.Figures.bytes;
import static dev.fairing.reports.Figures.count;
import static dev.fairing.reports.Figures.counts;
import static dev.fairing.reports.Figures.millis;
import static dev.fairing.reports.Figures.number;
import static dev.fairing.reports.Figures.percent;
import static dev.fairing.reports.Figures.rate;

import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Profile;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.Sample;
import dev.fairing.load.run.Search;
import dev.fairing.load.run.Times;
import dev.fairing.load.run.Verdict;
import dev.fairing.reports.Columns;
import dev.fairing.reports.Figures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs as short text for a terminal. */
public final class Summary {
    private final List<String> lines = new ArrayList<>();

    private Summary() {}

    public static String of(Run run) {
        Summary summary = new Summary();
        summary.lines.add(run.url() + " (" + setUp(run) + ")");
        summary.lines.add("");
        summary.addCounts(run);
        summary.addTimes(run.measurement());
        summary.addTable(entries(run));
        if (run.profile() != null) {
            summary.addProfile(run.profile());
        }
        run.warnings().forEach(warning -> summary.lines.add("Note: " + warning));
        run.missed().forEach(missed -> summary.lines.add("FAILED: " + missed + "."));
        if (!run.warnings().isEmpty() || !run.missed().isEmpty()) {
            summary.lines.add("");
        }
        summary.addVerdict(run);
        return summary.toString();
    }

    /** Several runs side by side, each under its name. */
    public static String comparing(Map<String, Run> runs) {
        Summary summary = new Summary();
        summary.addTable(table(runs));
        runs.forEach(
                (name, run) -> summary.lines.add(name + ": " + run.verdict().sentence()));
        unlike(runs.values()).ifPresent(caveat -> summary.lines.add("Note: " + caveat));
        return summary.toString();
    }

    static Optional<String> unlike(Collection<Run> runs) {
        return runs.stream()
                                .map(run ->
                                        List.of(run.pace().rate(), run.pace().durationSeconds()))
                                .distinct()
                                .count()
                        > 1
                ? Optional.of(
                        "These runs differ in rate or duration, so their latencies and P99 integrals are not like for like.")
                : Optional.empty();
    }

    /** The headings, and then a row for each run. */
    static List<List<String>> table(Map<String, Run> runs) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "Run", "Offered", "Achieved", "Failed", "p50", "p90", "p99", "Max", "P99 integral", "CPU a request"));
        runs.forEach((name, run) -> {
            Measurement measured = run.measurement();
            Times latency = measured.latencyMillis();
            rows.add(List.of(
                    name,
                    offered(run),
                    rate(measured.achievedRate()),
                    count((double) measured.failed()),
                    millis(latency.p50()),
                    millis(latency.p90()),
                    millis(latency.p99()),
                    millis(latency.max()),
                    millis(measured.p99IntegralMillis()),
                    run.cpuMillisEach() >= 0 ? Figures.cpu(run.cpuMillisEach()) : "not sampled"));
        });
        boolean sampled = runs.values().stream().anyMatch(run -> run.cpuMillisEach() >= 0);
        return sampled
                ? rows
                : rows.stream().map(row -> row.subList(0, row.size() - 1)).toList();
    }

    /** The headings, and then a row for each entry of the run's mix. Empty if it had none. */
    private static List<List<String>> entries(Run run) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Request", "Ok", "Failed", "p50", "p90", "p99", "max"));
        for (Measurement.Entry entry : run.measurement().entries()) {
            Times latency = entry.latencyMillis();
            if (latency.count() > 0) {
                rows.add(List.of(
                        entry.name(),
                        count((double) entry.ok()),
                        count((double) entry.failed()),
                        millis(latency.p50()),
                        millis(latency.p90()),
                        millis(latency.p99()),
                        millis(latency.max())));
            }
        }
        return rows.size() > 1 ? rows : List.of();
    }

    private static String setUp(Run run) {
        return run.protocol() + ", " + count(run.pace().connections()) + " connections, "
                + number(run.pace().durationSeconds()) + " s"
                + (run.pace().warmUpSeconds() > 0
                        ? " after " + number(run.pace().warmUpSeconds()) + " s of warm-up"
                        : "");
    }

    private static String offered(Run run) {
        return run.pace().closedLoop() ? "flat out" : rate(run.pace().rate());
    }

    private void addCounts(Run run) {
        Measurement measured = run.measurement();
        Measurement.Failures failures = measured.failures();
        fact(
                "Requests",
                count((double) measured.scheduled()) + " scheduled, " + count((double) measured.ok()) + " ok, "
                        + count((double) measured.failed()) + " failed"
                        + (measured.failed() == 0
                                ? ""
                                : " (" + count((double) failures.error()) + " errors, "
                                        + count((double) failures.timeout()) + " timeouts, "
                                        + count((double) failures.unfinished()) + " unfinished, "
                                        + count((double) failures.unsent()) + " unsent)"));
        fact(
                "Rate",
                "offered " + offered(run) + ", achieved " + rate(measured.achievedRate()) + " over "
                        + number(measured.elapsedSeconds()) + " s");
        fact("Statuses", counts(measured.statuses(), 8));
        fact("Failures", counts(measured.causes(), 4));
        fact("Coding", counts(measured.codings(), 4));
        fact(
                "Wire",
                bytes((double) measured.bytesReceived()) + " in ("
                        + bitRate(8 * measured.perSecond((double) measured.bytesReceived())) + "), "
                        + bytes((double) measured.bytesSent()) + " out");
        fact("P99 integral", millis(measured.p99IntegralMillis()));
        if (run.cpuMillisEach() >= 0) {
            fact("CPU a request", Figures.cpu(run.cpuMillisEach()) + " in the server");
        }
        double serverP99 = Sample.mean(run.samples(), Gauge.SERVER_P99_MILLIS);
        if (serverP99 >= 0) {
            fact(
                    "In the server",
                    "p50 " + millis(Sample.mean(run.samples(), Gauge.SERVER_P50_MILLIS)) + ", p99 " + millis(serverP99)
                            + ", in the mean second");
        }
        lines.add("");
    }

    private void fact(String name, String value) {
        if (!value.isEmpty()) {
            lines.add(String.format(Locale.ROOT, "  %-14s %s", name, value));
        }
    }

    private void addTimes(Measurement measured) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("", "mean", "p50", "p90", "p99", "p99.9", "max"));
        BiConsumer<String, Times> add = (name, times) -> {
            if (times.count() > 0) {
                rows.add(Stream.concat(
                                Stream.of(name),
                                Stream.of(
                                                times.mean(),
                                                times.p50(),
                                                times.p90(),
                                                times.p99(),
                                                times.p999(),
                                                times.max())
                                        .map(Figures::millis))
                        .toList());
            }
        };
        add.accept("Latency", measured.latencyMillis());
        add.accept("Service time", measured.serviceMillis());
        add.accept("Send lag", measured.sendLagMillis());
        add.accept(
                "Connection wait ("
                        + count((double) measured.connectionWaitMillis().count()) + ")",
                measured.connectionWaitMillis());
        addTable(rows);
    }

    private void addProfile(Profile profile) {
        lines.add("  CPU by layer, of " + count((double) profile.samples()) + " samples of Java code. The kernel took "
                + percent(profile.kernelShare()) + " of all CPU, unseen by these.");
        profile.layers()
                .forEach(layer -> lines.add(String.format(
                        Locale.ROOT, "  %-12s %6s  %s", layer.layer(), percent(layer.share()), layer.hottest())));
        lines.add("");
    }

    /** What a search has found, and a line that introduces the verdict if that is on a higher rate. */
    static List<String> finding(@Nullable Search search) {
        if (search == null) {
            return List.of();
        }
        if (search.maxRate() == 0) {
            return List.of(
                    search.interrupted()
                            ? "The search was interrupted before any rate had met the objective."
                            : "No rate that was tried meets the objective.");
        }
        String found = search.interrupted()
                ? "The search was interrupted. The highest rate that meets the objective is at least "
                        + rate(search.maxRate()) + "."
                : "The highest rate that meets the objective is " + rate(search.maxRate()) + ".";
        return search.limit() == null
                ? List.of(found)
                : List.of(found, search.interrupted() ? "At the lowest rate that failed:" : "Just above it:");
    }

    private void addVerdict(Run run) {
        Search search = run.search();
        lines.addAll(finding(search));
        Verdict verdict =
                search != null && search.limit() != null && search.maxRate() > 0 ? search.limit() : run.verdict();
        lines.add("Verdict: " + verdict.sentence());
        lines.add("Evidence: " + verdict.evidence());
        lines.add("Try: " + verdict.advice());
    }

    private void addTable(List<List<String>> rows) {
        if (rows.size() > 1) {
            lines.addAll(Columns.of(rows, column -> column == 0));
            lines.add("");
        }
    }

    @Override
    public String toString() {
        return lines.stream().map(Figures::printable).collect(Collectors.joining("\n", "", "\n"));
    }
}
