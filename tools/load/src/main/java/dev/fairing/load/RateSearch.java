package dev.fairing.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.Search;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the highest rate that passes: it doubles or halves until one rate passes and another fails, and then bisects. */
public final class RateSearch {
    private static final double PRECISION = 1.05;
    /** With fewer requests in a trial, a percentile means nothing. */
    private static final double FEWEST_REQUESTS = 10;

    private RateSearch() {}

    /**
     * Returns the run at the highest rate that passed, or the last one if none did.
     *
     * @param first with the rate to start at. Without one, a closed loop gives the first guess
     * @param heard hears of each trial as it ends
     */
    public static Run find(Pace first, Function<Pace, Run> runner, Consumer<Search.Trial> heard) {
        double lowest = FEWEST_REQUESTS / first.durationSeconds();
        double rate = first.rate();
        double warmUp = first.warmUpSeconds();
        if (first.closedLoop()) {
            Run flatOut = runner.apply(first);
            if (flatOut.measurement().interrupted()) {
                return flatOut.with(new Search(0, List.of(), null, true));
            }
            rate = rounded(Math.max(lowest, 0.8 * flatOut.measurement().achievedRate()));
        }
        List<Search.Trial> trials = new ArrayList<>();
        Run passed = null;
        Run failed = null;
        Run last;
        do {
            last = runner.apply(first.at(rate, warmUp));
            // Later trials only have to warm their new connections.
            warmUp = Math.min(1, warmUp);
            if (last.measurement().interrupted()) {
                break;
            }
            Search.Trial trial = trialOf(last);
            trials.add(trial);
            heard.accept(trial);
            passed = trial.missed().isEmpty() ? last : passed;
            failed = trial.missed().isEmpty() ? failed : last;
            rate = next(passed, failed);
        } while (rate >= lowest || (passed != null && rate > 0));
        return requireNonNullElse(passed, last)
                .with(new Search(
                        passed == null ? 0 : passed.pace().rate(),
                        trials,
                        failed == null ? null : failed.verdict(),
                        last.measurement().interrupted()));
    }

    /** A rate that is not held fails even if its latency passes, as a longer run would not. */
    private static Search.Trial trialOf(Run run) {
        Measurement measured = run.measurement();
        List<String> missed =
                run.missed().isEmpty() && measured.fellBehind() ? List.of("the rate was not held") : run.missed();
        return new Search.Trial(
                run.pace().rate(),
                measured.achievedRate(),
                measured.latencyMillis().p99(),
                missed);
    }

    /** 0 when the search is over. */
    private static double next(@Nullable Run passed, @Nullable Run failed) {
        if (passed == null) {
            return rounded(requireNonNull(failed).pace().rate() / 2);
        }
        double low = passed.pace().rate();
        if (failed == null) {
            return low >= Pace.MAX_RATE ? 0 : Math.min(Pace.MAX_RATE, rounded(2 * low));
        }
        double high = failed.pace().rate();
        return high <= low * PRECISION ? 0 : rounded(Math.sqrt(low * high));
    }

    private static double rounded(double rate) {
        return BigDecimal.valueOf(rate).round(new MathContext(3)).doubleValue();
    }
}
