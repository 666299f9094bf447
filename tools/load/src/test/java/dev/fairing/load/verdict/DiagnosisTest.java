package dev.fairing.load.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.load.run.Run;
import dev.fairing.load.run.Runs;
import dev.fairing.load.run.Sample;
import dev.fairing.load.run.Verdict;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The edges of the rules. RecordedVerdictsTest has a real run for each verdict. */
class DiagnosisTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | true  | serverCores=0.2 serverCoreLimit=2 hostCpu=0.99                        | NOTHING_SATURATED
            true  | true  | generatorBusy=0.1                                                     | CANNOT_TELL
            false | true  | serverCores=1.8 serverCoreLimit=2                                     | SERVER_CPU
            true  | true  | serverCores=1 serverCoreLimit=8 serverBusiestThread=0.97              | SERVER_CPU
            true  | true  | serverCores=1.9 serverCoreLimit=2 serverGcCores=1.2                   | GARBAGE_COLLECTION
            true  | false | serverCores=1.9 serverCoreLimit=2 serverJitCores=0.6                  | NOT_WARMED_UP
            true  | true  | serverCores=1.2 serverCoreLimit=2 generatorCores=0.7 hostCpu=0.97 hostCoreLimit=2 | SERVER_CPU
            true  | true  | serverCores=0.7 serverCoreLimit=2 generatorCores=1.2 hostCpu=0.97 hostCoreLimit=2 | GENERATOR
            true  | true  | serverCores=0.2 serverCoreLimit=2 generatorCores=0.1 hostCpu=0.99 hostCoreLimit=2 | CANNOT_TELL
            true  | false | serverCores=0.2 serverCoreLimit=2 hostNetworkBits=9.4e8 hostLinkBits=1e9 | NETWORK
            true  | false | serverHostNetworkBits=9.4e8 serverHostLinkBits=1e9                    | NETWORK
            false | true  | serverHostNetworkBits=9.4e8 serverHostLinkBits=1e9                    | NOTHING_SATURATED
            true  | false | serverCores=0.2 serverCoreLimit=2                                     | WAITING
            true  | false | serverCores=0.2 serverCoreLimit=2 serverP50Millis=1 serverP99Millis=2 | CANNOT_TELL
            true  | false | serverCores=0.2 serverCoreLimit=2 generatorBusy=0.5 generatorJitCores=0.5 | GENERATOR
            true  | true  | serverCores=0.45 serverJitCores=0.35 serverCoreLimit=2 workersBusy=4 workersLimit=4 workersQueued=9 hostCpu=1 | WAITING
            true  | false | serverCores=0.45 serverJitCores=0.35 serverCoreLimit=2                | WAITING
            true  | true  | serverCores=0.1 serverCoreLimit=2 serverThreadsWithoutCore=0.2 hostCpu=1 | WAITING
            true  | true  | serverCores=0.1 serverCoreLimit=2 serverThreadsWithoutCore=3 hostCpu=1 | CANNOT_TELL
            true  | false | serverCores=1.2 serverJitCores=0.35 serverCoreLimit=2 workersBusy=4 workersLimit=4 workersQueued=9 | NOT_WARMED_UP
            true  | true  | serverCores=0.6 serverCoreLimit=2 workersBusy=4 workersLimit=4 workersQueued=9 hostCpu=1 | CANNOT_TELL
            true  | false | serverCores=0.5 serverCoreLimit=1 serverQuotaCores=0.5 serverHostCpu=1 | SERVER_CPU
            true  | false | serverCores=1.2 serverCoreLimit=2 serverQuotaCores=2 serverThrottled=0.7 | SERVER_CPU
            true  | false | serverCores=0.2 serverCoreLimit=2 serverQuotaCores=1.5 serverThrottled=0 | WAITING
            """)
    void gaugesDecide(boolean behind, boolean sameHost, String gauges, Verdict.Kind expected) {
        Run run = Runs.edited(tree -> {
            tree.put("backlog", behind ? 500 : 0);
            tree.withObjectProperty("serviceMillis")
                    .put("mean", 50)
                    .put("p50", 50)
                    .put("p99", 60);
        });
        Map<String, Double> values = Pattern.compile(" ")
                .splitAsStream(gauges)
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> Double.valueOf(pair[1])));
        Verdict verdict = Diagnosis.of(new Evidence(
                run.pace(), run.measurement(), List.of(new Sample(1, values)), Double.NaN, sameHost, false));
        assertThat(verdict.kind()).isEqualTo(expected);
        assertThat(verdict.evidence()).doesNotContain("NaN", "Infinity");
        assertThat(verdict.evidence().contains("quota")).isEqualTo(gauges.contains("Quota"));
    }
}
