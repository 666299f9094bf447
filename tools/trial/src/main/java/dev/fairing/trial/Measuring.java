package dev.fairing.trial;

import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Pace;
import dev.fairing.reports.Figures;
import dev.fairing.reports.ToolException;
import dev.fairing.trial.profile.Costs;
import dev.fairing.trial.profile.Profiler;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Warms both copies, measures them in turns, and profiles the connector's. */
final class Measuring {
    /** Each name that is measured alone adds to every round. */
    static final int MOST_ALONE = 20;

    private static final double WARM_UP_SLICE_SECONDS = 2;

    private final Trial.Options options;
    private final Consumer<String> progress;
    private final CompletableFuture<?> interrupt;
    private final List<String> notes = new ArrayList<>();
    private final Rounds stockRounds = new Rounds();
    private final Rounds connectorRounds = new Rounds();

    Measuring(Trial.Options options, Consumer<String> progress, CompletableFuture<?> interrupt) {
        this.options = options;
        this.progress = progress;
        this.interrupt = interrupt;
    }

    /** Returns null if it was interrupted before the end of the first round. */
    @Nullable
    Speeds run(Subject stock, Subject connector, List<String> names) {
        Pace pace = options.pace();
        double slower = Math.min(
                warm(stock, "stock", pace.warmUpSeconds()), warm(connector, "the connector", pace.warmUpSeconds()));
        double rate = pace.closedLoop()
                ? Math.max(
                        1, new BigDecimal(slower / 2).round(new MathContext(2)).doubleValue())
                : pace.rate();
        List<String> alone =
                names.size() == 1 ? List.of() : names.stream().limit(MOST_ALONE).toList();
        try {
            // Round 0 is not kept. The JIT compiles again when it first meets an idle moment, or one request alone.
            for (int round = 0; round <= options.rounds(); round++) {
                progress.accept(round == 0 ? "Rehearsing a round" : "Round " + round + " of " + options.rounds());
                measureRound(round, stock.loggedInAgain(), connector.loggedInAgain(), rate, alone);
            }
        } catch (CancellationException interrupted) {
            notes.add("The trial was interrupted. Only its whole rounds count.");
        }
        return stockRounds.flatOut().isEmpty()
                ? null
                : new Speeds(
                        stockRounds,
                        connectorRounds,
                        names,
                        rate,
                        pace,
                        interrupt.isDone() ? Map.of() : profile(connector.loggedInAgain(), names),
                        notes);
    }

    /** Returns the throughput at the end. */
    private double warm(Subject subject, String label, double mostSeconds) {
        WarmUp warmUp = new WarmUp();
        double seconds = Math.max(0.1, Math.min(WARM_UP_SLICE_SECONDS, mostSeconds));
        double throughput = 0;
        double spent = 0;
        subject.gauges();
        do {
            Slice slice = subject.load(0, seconds);
            throughput = slice.throughput();
            spent += seconds;
            warmUp.add(slice.cpuMillisEach(), subject.gauges().getOrDefault(Gauge.SERVER_JIT_CORES, Double.NaN));
            progress.accept("Warming up " + label + ": " + Figures.count(spent) + " s"
                    + (throughput > 0 ? ", at " + Figures.cpu(slice.cpuMillisEach()) + " of CPU a request" : ""));
        } while (!warmUp.isFlat() && spent < mostSeconds && !interrupt.isDone());
        if (!warmUp.isFlat()) {
            notes.add("The " + subject.copy.name + " copy was not fully warm after " + Figures.number(spent)
                    + " s, so its figures may be too poor. Give a longer --warmup.");
        }
        return throughput;
    }

    private record Pair(Slice stock, Slice connector) {}

    private void measureRound(int round, Subject stock, Subject connector, double rate, List<String> alone) {
        double seconds = options.pace().durationSeconds();
        // Taking turns at going first spreads any drift of the machine over both.
        Function<Function<Subject, Slice>, Pair> both = load -> {
            boolean stockFirst = round % 2 == 0;
            Slice first = unlessInterrupted(load, stockFirst ? stock : connector);
            Slice second = unlessInterrupted(load, stockFirst ? connector : stock);
            return stockFirst ? new Pair(first, second) : new Pair(second, first);
        };
        Pair flatOut = both.apply(subject -> subject.load(0, seconds));
        Pair paced = both.apply(subject -> subject.load(rate, seconds));
        Map<String, Pair> each = new HashMap<>();
        alone.forEach(name -> each.put(name, both.apply(subject -> subject.loadAlone(name, seconds / 2))));
        if (round > 0) {
            keep(stockRounds, Pair::stock, flatOut, paced, each);
            keep(connectorRounds, Pair::connector, flatOut, paced, each);
        }
    }

    private static void keep(
            Rounds rounds, Function<Pair, Slice> side, Pair flatOut, Pair paced, Map<String, Pair> alone) {
        rounds.flatOut().add(side.apply(flatOut));
        rounds.paced().add(side.apply(paced));
        alone.forEach((name, pair) -> rounds.alone()
                .computeIfAbsent(name, unused -> new ArrayList<>())
                .add(side.apply(pair)));
    }

    private Slice unlessInterrupted(Function<Subject, Slice> load, Subject subject) {
        Slice slice = interrupt.isDone() ? null : load.apply(subject);
        if (slice == null || interrupt.isDone()) {
            throw new CancellationException();
        }
        return slice;
    }

    /** Each request is sent alone, so that all of a profile is its own. It comes last, since sampling slows a JVM. */
    private Map<String, Costs> profile(Subject connector, List<String> names) {
        Map<String, Costs> profiles = new LinkedHashMap<>();
        if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
            notes.add("There is no profile, which needs this tool to run on a JDK.");
            return profiles;
        }
        try (Profiler profiler = new Profiler(connector.copy.running().pid())) {
            for (String name : names.stream().limit(MOST_ALONE).toList()) {
                progress.accept("Profiling the connector: " + (profiles.size() + 1) + " of "
                        + Math.min(MOST_ALONE, names.size()));
                Costs costs = profiler.during(
                        () -> connector.loadAlone(name, 1.5 * options.pace().durationSeconds()));
                if (interrupt.isDone()) {
                    break;
                }
                profiles.put(name, costs);
            }
        } catch (ToolException e) {
            notes.add("There is no profile. " + e.getMessage());
        }
        return profiles;
    }
}
