package dev.fairing.load.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.load.mix.Secrets;
import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.load.run.Profile;
import dev.fairing.load.run.RunFiles;
import dev.fairing.load.run.Runs;
import dev.fairing.load.trial.Rounds;
import dev.fairing.load.trial.Slice;
import dev.fairing.load.trial.Speeds;
import dev.fairing.load.trial.Trial;
import dev.fairing.load.verify.Verification;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

/** What the report concludes from given figures. TrialTest in the Dropwizard example runs real trials. */
class TrialReportTest {
    /** It has 3,000 replies. */
    private static final Measurement MEASURED = RunFiles.read(Runs.FORMAT_1).measurement();

    private static Rounds rounds(double... cpuMillisEach) {
        List<Slice> slices = DoubleStream.of(cpuMillisEach)
                .mapToObj(millis -> new Slice(MEASURED, 3 * millis, 0.2))
                .toList();
        return new Rounds(slices, slices, Map.of());
    }

    private static String report(Rounds stock, Rounds connector, double ownShare) {
        Profile profile = new Profile(
                1_000,
                0.1,
                List.of(
                        new Profile.Share("application", ownShare, "Shop.price"),
                        new Profile.Share("transport", 1 - ownShare, "Port.read")));
        Speeds speeds =
                new Speeds(stock, connector, List.of("GET /"), 100, new Pace(0, 1, 1, 1, 4, 1), profile, List.of());
        Verification same =
                new Verification(1, 0, Map.of("200", 1L), List.of(), List.of(), List.of(), List.of(), List.of(), null);
        return TrialReport.of(new Trial.Result(same, List.of(), speeds, List.of(), false), new Secrets())
                .toText();
    }

    @Test
    void theGainIsTheMedianOfEachRoundsRatioWithItsRange() {
        assertThat(report(rounds(4, 12, 5), rounds(1, 2, 1), 0.1))
                .contains("Stock spends 5.0 times", "5 ms (4 ms to 12 ms)", "5.0x (4.0x to 6.0x)")
                .doesNotContain("little to gain");
    }

    @Test
    void aSmallGainIsCalledLittleWithItsCause() {
        assertThat(report(rounds(11), rounds(10), 0.9))
                .contains("There is little to gain, as the service's own work dominates.", "take 81%");
        assertThat(report(rounds(9), rounds(10), 0.1)).contains("There is little to gain. Stock spends 0.90 times");
    }
}
