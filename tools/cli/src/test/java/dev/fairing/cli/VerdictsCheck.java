package dev.fairing.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fairing.load.report.Summary;
import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.RunFiles;
import dev.fairing.load.run.Sample;
import dev.fairing.load.run.Search;
import dev.fairing.load.run.Verdict.Kind;
import dev.fairing.testkit.Repository;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each verdict, from the real tool on a real server that was built to earn it. It needs an idle machine, so bin/check-release
 * runs it. With {@code -Drecord=true} it saves its runs for RecordedVerdictsTest in fairing-load.
 */
class VerdictsCheck extends WithBottlenecks {
    private static final Path RECORDED = Repository.root().resolve("tools/load/src/test/resources/verdicts");

    @BeforeAll
    static void warm() throws Exception {
        run("/quick --rate 1000 --duration 3s" + admin);
    }

    private static void record(String name, Run run) {
        if (Boolean.getBoolean("record")) {
            RunFiles.write(run, RECORDED.resolve(name + ".json"));
        }
    }

    private static Run expect(String name, Kind kind, String arguments) throws Exception {
        Run run = run(arguments + " --duration 3s --timeout 1s");
        assertThat(run.verdict().kind()).as(Summary.of(run)).isEqualTo(kind);
        record(name, run);
        return run;
    }

    @Test
    void aServerThatComputesIsShortOfCpu() throws Exception {
        // As many requests at once as it has workers would not fill a larger machine, but they do fill their threads.
        expect("compute", Kind.SERVER_CPU, "/compute --rate 400 --warmup 1s" + pid);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aServerThatChurnsAFullHeapIsCollectingGarbage(boolean local) throws Exception {
        expect(
                local ? "churn-by-pid" : "churn-by-admin",
                Kind.GARBAGE_COLLECTION,
                "/churn --rate 500 --connections 2 --warmup 1s" + (local ? pid : admin));
    }

    @Test
    void aCappedLinkIsTheNetwork() throws Exception {
        assertThat(expect("capped", Kind.NETWORK, "/capped --rate 100 --connections 4 --link 8mbit" + pid)
                        .verdict()
                        .advice())
                .startsWith("Compress");
    }

    @Test
    void workersThatSleepAreWaitingAndTheAdminPortShowsIt() throws Exception {
        Run run = expect("downstream-by-admin", Kind.WAITING, "/downstream --rate 200 --connections 16" + admin);
        assertThat(run.verdict().evidence()).contains("4 of 4 workers");
        assertThat(Sample.mean(run.samples(), Gauge.SERVER_P50_MILLIS)).isGreaterThan(50);
        assertThat(run.samples().get(0).gauges())
                .containsKeys(
                        "serverHeapBytes",
                        "serverGcPaused",
                        "serverHostCpu",
                        "serverHostMemory",
                        "hostCpu",
                        "hostMemory");
    }

    @Test
    void thePidAloneShowsWaitingToo() throws Exception {
        expect("downstream-by-pid", Kind.WAITING, "/downstream --rate 200 --connections 16" + pid);
    }

    @Test
    void withNoViewOfTheServerItCannotTell() throws Exception {
        assertThat(expect("downstream-unwatched", Kind.CANNOT_TELL, "/downstream --rate 200 --connections 16")
                        .verdict()
                        .advice())
                .contains("--pid");
    }

    @Test
    void aWrongPathIsNoBottleneck() throws Exception {
        assertThat(expect("absent", Kind.CANNOT_TELL, "/absent --rate 100" + pid)
                        .verdict()
                        .evidence())
                .contains("status 404");
    }

    @Test
    void aServerThatSpeedsUpWasNotWarm() throws Exception {
        expect("cold", Kind.NOT_WARMED_UP, "/cold --rate 20" + pid);
    }

    @Test
    void aGentleRateSaturatesNothing() throws Exception {
        expect("gentle", Kind.NOTHING_SATURATED, "/quick --rate 200 --warmup 1s" + pid + admin);
    }

    @Test
    void aGeneratorThatIsOnlyInterpretedBlamesItself() throws Exception {
        Path json = folder.resolve("slow.json");
        // It manages one or two thousand a second, so this rate is far beyond it on any machine.
        List<String> arguments = List.of(
                ("load " + url + "/quick --rate 20000 --duration 3s --timeout 1s --threads 1 --json " + json + pid)
                        .split(" ", -1));
        try (Jvm tool = Jvm.start(
                folder,
                List.of("-Xint", "-Ddev.fairing.shaded.io.netty.leakDetection.level=paranoid"),
                Main.class,
                arguments)) {
            tool.process().waitFor();
        }
        Run run = RunFiles.read(json);
        assertThat(run.verdict().kind()).as(Summary.of(run)).isEqualTo(Kind.GENERATOR);
        assertThat(run.warnings()).anyMatch(warning -> warning.startsWith("The generator was short of CPU"));
        record("interpreted", run);
    }

    @Test
    void theSearchFindsTheRateThatTheWorkersCanTake() throws Exception {
        // Four workers at 50 ms each take 80 a second.
        Search search = run("/downstream --find-max --slo p90=120ms --rate 50 --duration 2s" + admin)
                .search();
        assertThat(search.maxRate()).isBetween(50.0, 85.0);
        assertThat(search.limit().kind()).isEqualTo(Kind.WAITING);
    }
}
