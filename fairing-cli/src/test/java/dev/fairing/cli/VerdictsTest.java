package dev.fairing.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.load.report.Summary;
import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Profile;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.RunFiles;
import dev.fairing.load.run.Sample;
import dev.fairing.load.run.Search;
import dev.fairing.load.run.Verdict.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each verdict, from the real tool on a real server that was built to earn it. */
@Tag("slow")
class VerdictsTest {
    @TempDir
    static Path folder;

    private static Jvm server;
    private static String url;
    private static String pid;
    private static String admin;

    @BeforeAll
    static void start() throws Exception {
        // With the quick compiler alone, it is warm in seconds.
        server = Jvm.start(
                folder,
                List.of("-Xmx96m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
                Bottlenecks.class,
                List.of());
        String[] ports = await().atMost(Duration.ofSeconds(60))
                .until(
                        () -> Files.readString(server.out()).replaceFirst("(?s).*ports ", "ports "),
                        text -> text.matches("ports \\d+ \\d+\\s"))
                .strip()
                .split(" ", -1);
        url = "http://127.0.0.1:" + ports[1];
        pid = " --pid " + server.process().pid();
        admin = " --admin " + ports[2];
        run("/quick --rate 1000 --duration 3s" + admin);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static Run run(String arguments) throws Exception {
        Path json = Files.createTempFile(folder, "run", ".json");
        try (Jvm tool = Jvm.load(folder, url + arguments + " --json " + json)) {
            tool.process().waitFor();
            assertThat(json).as(Files.readString(tool.err())).isNotEmptyFile();
        }
        return RunFiles.read(json);
    }

    private static Run expect(Kind kind, String arguments) throws Exception {
        Run run = run(arguments + " --duration 3s --timeout 1s");
        assertThat(run.verdict().kind()).as(Summary.of(run)).isEqualTo(kind);
        return run;
    }

    @Test
    void aServerThatComputesIsShortOfCpu() throws Exception {
        // As many requests at once as it has workers would not fill a larger machine, but they do fill their threads.
        expect(Kind.SERVER_CPU, "/compute --rate 400 --warmup 1s" + pid);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aServerThatChurnsAFullHeapIsCollectingGarbage(boolean local) throws Exception {
        expect(Kind.GARBAGE_COLLECTION, "/churn --rate 500 --connections 2 --warmup 1s" + (local ? pid : admin));
    }

    @Test
    void aCappedLinkIsTheNetwork() throws Exception {
        assertThat(expect(Kind.NETWORK, "/capped --rate 100 --connections 4 --link 8mbit" + pid)
                        .verdict()
                        .advice())
                .startsWith("Compress");
    }

    @Test
    void workersThatSleepAreWaitingAndTheAdminPortShowsIt() throws Exception {
        Run run = expect(Kind.WAITING, "/downstream --rate 200 --connections 16" + admin);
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
        expect(Kind.WAITING, "/downstream --rate 200 --connections 16" + pid);
    }

    @Test
    void withNoViewOfTheServerItCannotTell() throws Exception {
        assertThat(expect(Kind.CANNOT_TELL, "/downstream --rate 200 --connections 16")
                        .verdict()
                        .advice())
                .contains("--pid");
    }

    @Test
    void aWrongPathIsNoBottleneck() throws Exception {
        assertThat(expect(Kind.CANNOT_TELL, "/absent --rate 100" + pid)
                        .verdict()
                        .evidence())
                .contains("status 404");
    }

    @Test
    void aServerThatSpeedsUpWasNotWarm() throws Exception {
        expect(Kind.NOT_WARMED_UP, "/cold --rate 20" + pid);
    }

    @Test
    void aGentleRateSaturatesNothing() throws Exception {
        expect(Kind.NOTHING_SATURATED, "/quick --rate 200 --warmup 1s" + pid + admin);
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
    }

    @Test
    void theProfileShowsThatLoggingIsMostOfIt() throws Exception {
        Profile profile = run("/chatty --rate 2000 --connections 1 --warmup 1s --duration 3s --timeout 1s --profile"
                        + pid)
                .profile();
        assertThat(profile.layers().get(0).layer()).isEqualTo("logging");
        assertThat(profile.layers().get(0).share()).isGreaterThan(0.5);
    }

    @Test
    void theSearchFindsTheRateThatTheWorkersCanTake() throws Exception {
        // Four workers at 50 ms each take 80 a second.
        Search search = run("/downstream --find-max --slo p90=120ms --rate 50 --duration 2s" + admin)
                .search();
        assertThat(search.maxRate()).isBetween(50.0, 85.0);
        assertThat(search.limit().kind()).isEqualTo(Kind.WAITING);
    }

    @Test
    void ctrlCStillReportsAfterLiveProgress() throws Exception {
        Path json = folder.resolve("interrupted.json");
        try (Jvm tool = Jvm.load(folder, url + "/quick --rate 100 --duration 1h --json " + json)) {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Files.readString(tool.err()).contains("2 of 3,600 s"));
            // SIGTERM runs the same hook as SIGINT, which a background shell has its children ignore.
            tool.process().toHandle().destroy();
            tool.process().waitFor();
            assertThat(Files.readString(tool.out())).contains("interrupted", "Verdict:");
        }
        assertThat(RunFiles.read(json).measurement().ok()).isGreaterThan(150);
    }
}
