package dev.fairing.load.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.load.run.Run;
import dev.fairing.load.run.RunFiles;
import dev.fairing.load.run.Verdict;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Draws each verdict again from the samples of a real run, which VerdictsCheck in fairing-cli has saved. */
class RecordedVerdictsTest {
    private static Evidence evidenceOf(String name) {
        Run run = RunFiles.read(Path.of("src/test/resources/verdicts", name + ".json"));
        double linkBits = name.equals("capped") ? 8e6 : Double.NaN;
        return new Evidence(run.pace(), run.measurement(), run.samples(), linkBits, true, false);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            compute              | SERVER_CPU         | ''             | ''
            churn-by-pid         | GARBAGE_COLLECTION | ''             | ''
            churn-by-admin       | GARBAGE_COLLECTION | ''             | ''
            capped               | NETWORK            | ''             | Compress
            downstream-by-admin  | WAITING            | 4 of 4 workers | ''
            downstream-by-pid    | WAITING            | ''             | ''
            downstream-unwatched | CANNOT_TELL        | ''             | --pid
            absent               | CANNOT_TELL        | status 404     | ''
            cold                 | NOT_WARMED_UP      | ''             | ''
            gentle               | NOTHING_SATURATED  | ''             | ''
            interpreted          | GENERATOR          | ''             | ''
            """)
    void eachServerGetsTheVerdictThatItWasBuiltToEarn(String name, Verdict.Kind kind, String evidence, String advice) {
        Verdict verdict = Diagnosis.of(evidenceOf(name));

        assertThat(verdict.kind()).isEqualTo(kind);
        assertThat(verdict.evidence()).contains(evidence);
        assertThat(verdict.advice()).contains(advice);
    }

    @Test
    void aGeneratorThatIsOnlyInterpretedWarnsOfItself() {
        assertThat(Caveats.of(evidenceOf("interpreted")))
                .anyMatch(warning -> warning.startsWith("The generator was short of CPU"));
    }
}
