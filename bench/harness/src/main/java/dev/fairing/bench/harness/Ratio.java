package dev.fairing.bench.harness;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One server's figure divided by another's, in the same case, and what that should come to in each mode. */
record Ratio(
        Case measured,
        String figureName,
        @Nullable ToDoubleFunction<Round> figure,
        Server dividend,
        Server divisor,
        Map<Mode, Target> targets) {

    record Target(double mustReach, OptionalDouble aim) {
        String verdict(double ratio) {
            if (ratio < mustReach) {
                return "MISSED";
            }
            return aim.isPresent() && ratio >= aim.getAsDouble() ? "aim reached" : "reached";
        }
    }

    static Ratio cpu(Case measured, Server dividend, Server divisor) {
        return new Ratio(measured, "CPU a request", Round::cpuMicrosPerRequest, dividend, divisor, Map.of());
    }

    static Ratio throughput(Case measured, Server dividend, Server divisor) {
        return new Ratio(measured, "Requests/s", round -> round.load().rate(), dividend, divisor, Map.of());
    }

    /** It has no rounds of load. */
    static Ratio startUp(Case measured, Server dividend, Server divisor) {
        return new Ratio(measured, "First reply", null, dividend, divisor, Map.of());
    }

    Ratio mustReach(double least) {
        return mustReach(Mode.PINNED, least).mustReach(Mode.UNPINNED, least);
    }

    Ratio mustReach(Mode mode, double least) {
        return with(mode, new Target(least, OptionalDouble.empty()));
    }

    Ratio mustReach(Mode mode, double least, double aim) {
        return with(mode, new Target(least, OptionalDouble.of(aim)));
    }

    Spread over(List<Round> dividends, List<Round> divisors) {
        ToDoubleFunction<Round> of = requireNonNull(figure);
        return divide(
                dividends.stream().map(of::applyAsDouble).toList(),
                divisors.stream().map(of::applyAsDouble).toList());
    }

    /** Divides round by round, since the machine's speed drifts less within a round than between rounds. */
    static Spread divide(List<Double> dividends, List<Double> divisors) {
        return Spread.of(IntStream.range(0, dividends.size()).mapToDouble(i -> dividends.get(i) / divisors.get(i)));
    }

    private Ratio with(Mode mode, Target target) {
        Map<Mode, Target> all = new EnumMap<>(Mode.class);
        all.putAll(targets);
        all.put(mode, target);
        return new Ratio(measured, figureName, figure, dividend, divisor, all);
    }
}
