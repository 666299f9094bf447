package dev.fairing.bench.harness;

import java.io.IOException;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints Markdown: a table as each case ends, then the ratios and the checks. */
final class Report {
    private final PrintStream out;
    private final List<Ratio> ratios;
    private final Table ratioTable =
            new Table(4, List.of("Case", "Mode", "Figure", "Ratio", "Median", "Range", "Must reach", "Aim", "Verdict"));
    private final Table checkTable =
            new Table(2, List.of("Server", "Mode", "Requests", "Errors", "Log lines", "Missing from the log"));
    private final List<String> problems = new ArrayList<>();

    Report(PrintStream out, List<Ratio> ratios) {
        this.out = out;
        this.ratios = ratios;
    }

    void heading(Machine machine, Options options) throws IOException {
        List<String> flags = new ArrayList<>(Launcher.JVM_OPTIONS);
        flags.addAll(options.jvmOptions());
        out.println(format(
                "%s, `%s` unless a case has default flags. Medians of %d rounds of %d s%s.\n",
                machine.describe(),
                String.join(" ", flags),
                options.rounds,
                options.seconds,
                options.profile ? ", slowed by the profiler" : ""));
    }

    void load(Case chosen, Load load, Mode mode, List<Load.Measured> results) throws IOException {
        List<String> headings = new ArrayList<>(
                List.of("Server", "Requests/s", "CPU µs a request", "p99 ms", "First reply ms", "Resident MB"));
        if (load.beside() != null) {
            headings.addAll(List.of("Quick route p50 ms", "Quick route p99 ms"));
        }
        Table table = new Table(1, headings);
        Map<Server, Load.Measured> byServer = new HashMap<>();
        for (Load.Measured result : results) {
            table.add(row(result, load.beside() != null));
            byServer.put(result.server().server(), result);
        }
        print(chosen.title() + ", " + load.connections() + " connections, " + mode, table);
        for (Ratio ratio : ratios) {
            Load.Measured dividend = byServer.get(ratio.dividend());
            Load.Measured divisor = byServer.get(ratio.divisor());
            if (ratio.measured().name().equals(chosen.name()) && dividend != null && divisor != null) {
                addRatio(
                        ratio,
                        mode,
                        ratio.over(dividend.rounds(), divisor.rounds()),
                        dividend.warm() && divisor.warm());
            }
        }
    }

    void transfer(Case chosen, Transfer transfer, Mode mode, List<Transfer.Measured> results) {
        Table table = new Table(1, List.of("Server", "Seconds", "MB/s", "CPU seconds", "Resident MB"));
        for (Transfer.Measured result : results) {
            double seconds = result.elapsed().toNanos() / 1e9;
            table.add(List.of(
                    result.server().title(),
                    format("%.1f", seconds),
                    format("%,.0f", transfer.bytes() / seconds / (1 << 20)),
                    format("%.1f", result.cpu().toNanos() / 1e9),
                    format("%,.0f", result.residentMegabytes())));
        }
        print(chosen.title() + ", checksum verified, " + mode, table);
    }

    void startUp(Case chosen, Mode mode, Map<Server, List<Double>> millis) {
        Table table = new Table(1, List.of("Server", "First reply ms"));
        millis.forEach((server, times) -> table.add(List.of(
                server.title(),
                format(
                        "%,.0f",
                        Spread.of(times.stream().mapToDouble(time -> time)).median()))));
        print(chosen.title() + ", " + mode, table);
        for (Ratio ratio : ratios) {
            List<Double> dividends = millis.get(ratio.dividend());
            List<Double> divisors = millis.get(ratio.divisor());
            if (ratio.measured().equals(chosen) && dividends != null && divisors != null) {
                addRatio(ratio, mode, Ratio.divide(dividends, divisors), true);
            }
        }
    }

    void audit(Server server, Mode mode, Ledger.Audit audit) {
        boolean logs = server.log() != Server.Log.NONE;
        long missing = audit.requests() - audit.logLines();
        checkTable.add(List.of(
                server.title(),
                mode.toString(),
                format("%,d", audit.requests()),
                format("%,d", audit.errors()),
                logs ? format("%,d", audit.logLines()) : "no log",
                !logs ? "" : missing <= 0 ? "0" : format("%,d (%.2f%%)", missing, 100.0 * missing / audit.requests())));
        audit.problems().forEach(problem -> problems.add(server.title() + ", " + mode + ", " + problem));
    }

    /** Returns whether every check passed. */
    boolean finish() {
        print("Ratios", ratioTable);
        print("Checks, warm-up included", checkTable);
        problems.forEach(problem -> out.println("- FAILED: " + problem));
        if (problems.isEmpty()) {
            out.println("Every check passed.");
        }
        return problems.isEmpty();
    }

    private void addRatio(Ratio ratio, Mode mode, Spread spread, boolean warm) {
        ratio(
                ratio.measured(),
                mode,
                ratio.figureName(),
                ratio.dividend().title() + " ÷ " + ratio.divisor().title(),
                spread,
                ratio.targets().get(mode),
                warm);
    }

    void ratio(
            Case measured,
            Mode mode,
            String figure,
            String what,
            Spread spread,
            Ratio.@Nullable Target target,
            boolean warm) {
        ratioTable.add(List.of(
                measured.name(),
                mode.toString(),
                figure,
                what,
                format("%.2f", spread.median()),
                format("%.2f to %.2f", spread.min(), spread.max()),
                target == null ? "" : brief(target.mustReach()),
                target == null || target.aim().isEmpty()
                        ? ""
                        : brief(target.aim().getAsDouble()),
                !warm ? "not warm" : target == null ? "" : target.verdict(spread.median())));
    }

    private static List<String> row(Load.Measured result, boolean beside) throws IOException {
        RunningServer server = result.server();
        List<String> cells = new ArrayList<>(List.of(
                server.server().title() + (result.warm() ? "" : " (not warm)"),
                format("%,.0f", result.median(round -> round.load().rate())),
                format("%.1f", result.median(Round::cpuMicrosPerRequest)),
                format("%.2f", result.median(round -> round.load().p99Micros() / 1e3)),
                format("%,d", server.firstReply().toMillis()),
                format("%,.0f", server.residentMegabytes())));
        if (beside) {
            cells.add(format(
                    "%.2f",
                    result.median(
                            round -> Objects.requireNonNull(round.beside()).p50Micros() / 1e3)));
            cells.add(format(
                    "%.2f",
                    result.median(
                            round -> Objects.requireNonNull(round.beside()).p99Micros() / 1e3)));
        }
        return cells;
    }

    void check(boolean holds, String otherwise) {
        if (!holds && !problems.contains(otherwise)) {
            problems.add(otherwise);
        }
    }

    void print(String markdown) {
        out.println(markdown);
    }

    void print(String title, Table table) {
        if (!table.isEmpty()) {
            out.println("### " + title + "\n\n" + table);
        }
    }

    private static String brief(double target) {
        return BigDecimal.valueOf(target).round(new MathContext(2)).toPlainString();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would put Error Prone on the class path.
    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
