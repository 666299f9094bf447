package dev.fairing.trial;

import static java.util.Objects.requireNonNull;

import dev.fairing.reports.Document;
import dev.fairing.reports.Figures;
import dev.fairing.reports.Spread;
import dev.fairing.requests.Secrets;
import dev.fairing.trial.profile.Cost;
import dev.fairing.trial.profile.Costs;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The part of a trial's report that is about speed. Each figure is the median of the rounds, with their range. */
final class SpeedReport {
    /** Below this ratio of stock's CPU to the connector's, a change is hardly worth its risk. */
    private static final double WORTHWHILE = 1.25;

    private final Speeds speeds;
    private final Secrets secrets;
    private final Rounds stock;
    private final Rounds connector;

    SpeedReport(Speeds speeds, Secrets secrets) {
        this.speeds = speeds;
        this.secrets = secrets;
        this.stock = speeds.stock();
        this.connector = speeds.connector();
    }

    private static Spread spread(List<Slice> rounds, ToDoubleFunction<Slice> figure) {
        return Spread.of(rounds.stream().mapToDouble(figure));
    }

    /** Taken within each round, so that a slow minute of the machine cancels out. */
    private static Spread ratio(List<Slice> above, List<Slice> below, ToDoubleFunction<Slice> figure) {
        return Spread.of(IntStream.range(0, above.size())
                .mapToDouble(round -> figure.applyAsDouble(above.get(round)) / figure.applyAsDouble(below.get(round))));
    }

    private static String times(double ratio) {
        return String.format(Locale.ROOT, ratio < 2 ? "%.2f" : "%.1f", ratio);
    }

    private static String show(Spread spread, DoubleFunction<String> format) {
        return spread.isKnown()
                ? format.apply(spread.median()) + " (" + format.apply(spread.low()) + " to "
                        + format.apply(spread.high()) + ")"
                : "-";
    }

    void addHeadline(Document document) {
        Spread gain = ratio(stock.flatOut(), connector.flatOut(), Slice::cpuMillisEach);
        if (!gain.isKnown()) {
            document.add(new Document.Paragraph(
                    "The CPU a request is not known, as a copy gave no replies under load.", Document.Tone.BAD));
            return;
        }
        String figures =
                saving("At " + Figures.rate(speeds.rate()), Rounds::paced) + " " + saving("Flat out", Rounds::flatOut);
        if (gain.median() >= WORTHWHILE) {
            document.add(new Document.Paragraph(figures, Document.Tone.GOOD));
        } else {
            document.add(new Document.Paragraph(
                    "There is little to gain"
                            + largestRemainder()
                                    .map(cost -> ", as most of the CPU goes to " + cost.title())
                                    .orElse("") + ". " + figures,
                    Document.Tone.BAD));
        }
        caveats().forEach(document::note);
    }

    private String saving(String load, Function<Rounds, List<Slice>> slices) {
        double before = spread(slices.apply(stock), Slice::cpuMillisEach).median();
        double after = spread(slices.apply(connector), Slice::cpuMillisEach).median();
        Spread gain = ratio(slices.apply(stock), slices.apply(connector), Slice::cpuMillisEach);
        return !gain.isKnown()
                ? load + " there were no replies."
                : load + ", Fairing " + (after <= before ? "saves " : "adds ") + Figures.cpu(Math.abs(before - after))
                        + " of CPU a request: stock spends " + Figures.cpu(before) + " and the connector "
                        + Figures.cpu(after) + ", a ratio of " + times(gain.median()) + ".";
    }

    /** What takes most of the most frequent request, if anything does. */
    private Optional<Cost> largestRemainder() {
        return speeds.remainders().values().stream()
                .limit(1)
                .flatMap(costs -> costs.ranked().stream())
                .filter(item -> item.share() > 0.5)
                .map(Costs.Item::cost)
                .findFirst();
    }

    private List<String> caveats() {
        List<String> caveats = new ArrayList<>(speeds.notes());
        failures("stock", stock).ifPresent(caveats::add);
        failures("connector", connector).ifPresent(caveats::add);
        if (spread(connector.flatOut(), Slice::generatorBusy).median() >= 0.85) {
            caveats.add(
                    "The load generator was full, so the connector's throughput is higher than shown. More --threads may help.");
        }
        if (Stream.concat(stock.paced().stream(), connector.paced().stream())
                .anyMatch(slice -> slice.measured().fellBehind())) {
            caveats.add("A copy did not hold " + Figures.rate(speeds.rate())
                    + " in every round, so its p99 is partly queueing. Give a lower --rate.");
        }
        return caveats;
    }

    private Optional<String> failures(String name, Rounds rounds) {
        Map<String, Long> causes = new TreeMap<>();
        rounds.all()
                .forEach(slice ->
                        slice.measured().causes().forEach((cause, count) -> causes.merge(cause, count, Long::sum)));
        double share = (double) rounds.all()
                        .mapToLong(slice -> slice.measured().failed())
                        .sum()
                / (double) rounds.all()
                        .mapToLong(slice -> slice.measured().scheduled())
                        .sum();
        return causes.isEmpty()
                ? Optional.empty()
                : Optional.of("Under load, " + Figures.percent(share) + " of the " + name + " copy's requests failed: "
                        + secrets.maskFields(Figures.counts(causes, 3))
                        + ". An error may cost more or less than a real reply.");
    }

    void addFigures(Document document) {
        String paced = Figures.rate(speeds.rate());
        document.add(new Document.Heading("Speed"));
        document.add(new Document.Charts(List.of(
                chart("CPU a request, flat out", Rounds::flatOut, Slice::cpuMillisEach, Figures::cpu),
                chart("Throughput", Rounds::flatOut, Slice::throughput, Figures::rate),
                chart("p99 at " + paced, Rounds::paced, slice -> slice.p99Millis(null), Figures::millis))));
        document.say("Each figure is the median of " + stock.flatOut().size()
                + (stock.flatOut().size() == 1 ? " round" : " rounds") + " on "
                + speeds.pace().connections() + " connections, with the lowest and highest in brackets.");
        document.add(new Document.Table(
                List.of(
                        List.of("The whole mix", "Stock", "Connector", "Gain"),
                        row("CPU a request, flat out", Rounds::flatOut, Slice::cpuMillisEach, Figures::cpu, true),
                        row("CPU a request at " + paced, Rounds::paced, Slice::cpuMillisEach, Figures::cpu, true),
                        row("Throughput", Rounds::flatOut, Slice::throughput, Figures::rate, false),
                        row("p99 at " + paced, Rounds::paced, slice -> slice.p99Millis(null), Figures::millis, true)),
                column -> column == 0));
        if (speeds.names().size() > 1) {
            addEachRequest(document);
        }
    }

    private Document.Chart chart(
            String title,
            Function<Rounds, List<Slice>> slices,
            ToDoubleFunction<Slice> figure,
            DoubleFunction<String> format) {
        BiFunction<String, Rounds, Document.Bar> bar = (label, rounds) -> {
            Spread value = spread(slices.apply(rounds), figure);
            return new Document.Bar(label, value, value.isKnown() ? format.apply(value.median()) : "-");
        };
        return new Document.Chart(title, List.of(bar.apply("Stock", stock), bar.apply("Connector", connector)));
    }

    private List<String> row(
            String title,
            Function<Rounds, List<Slice>> slices,
            ToDoubleFunction<Slice> figure,
            DoubleFunction<String> format,
            boolean lessIsBetter) {
        List<Slice> before = slices.apply(stock);
        List<Slice> after = slices.apply(connector);
        return List.of(
                title,
                show(spread(before, figure), format),
                show(spread(after, figure), format),
                show(
                        lessIsBetter ? ratio(before, after, figure) : ratio(after, before, figure),
                        ratio -> times(ratio) + "x"));
    }

    private void addEachRequest(Document document) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of("Each request", "", "Stock", "Connector", "Gain")));
        List<String> little = new ArrayList<>();
        List<String> names =
                speeds.names().stream().filter(stock.alone()::containsKey).toList();
        for (String name : names) {
            String shown = secrets.maskFields(name);
            Function<Rounds, List<Slice>> alone =
                    rounds -> requireNonNull(rounds.alone().get(name));
            BiConsumer<String, List<String>> add = (first, rest) ->
                    rows.add(Stream.concat(Stream.of(first), rest.stream()).toList());
            add.accept(shown, row("CPU", alone, Slice::cpuMillisEach, Figures::cpu, true));
            add.accept("", row("Throughput", alone, Slice::throughput, Figures::rate, false));
            add.accept("", row("p99", Rounds::paced, slice -> slice.p99Millis(name), Figures::millis, true));
            if (ratio(alone.apply(stock), alone.apply(connector), Slice::cpuMillisEach)
                            .median()
                    < WORTHWHILE) {
                little.add(shown);
            }
        }
        document.add(new Document.Table(rows, column -> column < 2));
        document.say("A request's CPU and throughput are with it alone, flat out. Its p99 is within the mix at "
                + Figures.rate(speeds.rate()) + "."
                + (names.size() < speeds.names().size()
                        ? " These are the " + names.size() + " most frequent of "
                                + Figures.count(speeds.names().size()) + "."
                        : ""));
        if (!little.isEmpty()) {
            document.say("There is little to gain for " + String.join(", ", little) + ".");
        }
    }
}
