package dev.fairing.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.load.run.Measurement;
import dev.fairing.load.run.Pace;
import dev.fairing.load.run.RunFiles;
import dev.fairing.requests.Secrets;
import dev.fairing.testkit.Repository;
import dev.fairing.trial.profile.Costs;
import dev.fairing.verify.Verification;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

/** What the report concludes from given figures. TrialTest in the Dropwizard example runs real trials. */
class TrialReportTest {
    /** It has 3,000 replies. */
    private static final Measurement MEASURED = RunFiles.read(
                    Repository.root().resolve("tools/load/src/test/resources/run-format-1.json"))
            .measurement();

    static Rounds rounds(double... cpuMillisEach) {
        List<Slice> slices = DoubleStream.of(cpuMillisEach)
                .mapToObj(millis -> new Slice(MEASURED, 3 * millis, 0.2))
                .toList();
        return new Rounds(slices, slices, Map.of());
    }

    private static String report(Rounds stock, Rounds connector, double ownShare) {
        Costs costs = new Costs();
        costs.add("org/eclipse/jetty/Server.handle_[j];shop/Shop.price_[j] " + Math.round(1000 * ownShare));
        costs.add("dev/fairing/netty/Port.read_[j];recv " + Math.round(1000 * (1 - ownShare)));
        Speeds speeds = new Speeds(
                stock, connector, List.of("GET /"), 100, new Pace(0, 1, 1, 1, 4, 1), Map.of("GET /", costs), List.of());
        Verification same = new Verification(
                1,
                0,
                Map.of("200", 1L),
                new Verification.Routes(1, List.of(), List.of()),
                List.of(),
                true,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                null);
        return TrialReport.of(new Trial.Result(same, List.of(), speeds, null, List.of(), false), new Secrets())
                .toText();
    }

    @Test
    void theGainIsTheMedianOfEachRoundsRatioWithItsRange() {
        assertThat(report(rounds(4, 12, 5), rounds(1, 2, 1), 0.1))
                .contains(
                        "At 100/s, Fairing saves 4 ms of CPU a request: stock spends 5 ms and the connector 1 ms, a ratio of 5.0. Flat out,",
                        "5 ms (4 ms to 12 ms)",
                        "5.0x (4.0x to 6.0x)")
                .doesNotContain("little to gain");
    }

    @Test
    void aSmallGainIsCalledLittleWithItsCause() {
        assertThat(report(rounds(11), rounds(10), 0.9))
                .contains(
                        "There is little to gain, as most of the CPU goes to the service's own code.",
                        "Shop.price",
                        "9 ms",
                        "For the service's own code, in GET /");
        assertThat(report(rounds(9), rounds(10), 0.5)).contains("There is little to gain. At 100/s, Fairing adds 1 ms");
    }
}
