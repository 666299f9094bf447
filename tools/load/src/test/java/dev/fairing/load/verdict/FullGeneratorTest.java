package dev.fairing.load.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.Runs;
import dev.fairing.load.run.Sample;
import dev.fairing.load.run.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replies wait to be read while the generator is full, which must not be held against the server. */
class FullGeneratorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1000 | 33 28 5              | .2 .2 .2                  | NOT_WARMED_UP
            1000 | 33 28 5              | .97 .9 .82                | GENERATOR
            1000 | 33 1 1               | .97 .5 .5                 | NOTHING_SATURATED
            1000 | 500 1 1 1 1 1 1 1    | .97 .5 .5 .5 .5 .5 .5 .5  | NOTHING_SATURATED
            1000 | 500 200 1 1 1 1 1 1  | .2 .97 .5 .5 .5 .5 .5 .5  | NOT_WARMED_UP
            0    | 30 20 10             | .97 .97 .97               | GENERATOR
            0    | 30 20 10             | .4 .6 .97                 | NOT_WARMED_UP
            """)
    void aSlowStartIsTheServersOnlyIfTheGeneratorHadTimeToSpare(
            double rate, String medians, String busy, Verdict.Kind expected) {
        assertThat(Diagnosis.of(run(rate, medians, busy)).kind()).isEqualTo(expected);
    }

    @Test
    void aSingleFullSecondEarnsAWarning() {
        assertThat(Caveats.of(run(1000, "1 1 20", ".8 .7 .9")))
                .singleElement()
                .asString()
                .startsWith("The generator was short of CPU in 1 of 3 seconds.");
        assertThat(Caveats.of(run(1000, "1 1 20", ".8 .7 .8"))).isEmpty();
    }

    /** A run with these medians and loads on the generator, second by second. Flat out, 64 connections set its rate. */
    private static Evidence run(double rate, String medians, String busy) {
        double[] millis = numbers(medians);
        Run run = Runs.edited(tree -> {
            tree.withObjectProperty("pace").put("rate", rate).put("durationSeconds", millis.length);
            tree.withObjectProperty("sendLagMillis").put("p99", 0.1);
            ObjectNode model = (ObjectNode) tree.path("seconds").get(0);
            ArrayNode seconds = tree.putArray("seconds");
            for (int i = 0; i < millis.length; i++) {
                ObjectNode second =
                        model.deepCopy().put("end", i + 1).put("ok", Math.round(rate > 0 ? rate : 64e3 / millis[i]));
                second.withObjectProperty("latencyMillis").put("p50", millis[i]);
                seconds.add(second);
            }
        });
        double[] shares = numbers(busy);
        List<Sample> samples = IntStream.range(0, shares.length)
                .mapToObj(i -> new Sample(i + 1.004, Map.of(Gauge.GENERATOR_BUSY.key(), shares[i])))
                .toList();
        return new Evidence(run.pace(), run.measurement(), samples, Double.NaN, true, false);
    }

    private static double[] numbers(String row) {
        return Arrays.stream(row.split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
    }
}
