package dev.fairing.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.load.run.Gauge;
import dev.fairing.load.run.Profile;
import dev.fairing.load.run.Run;
import dev.fairing.load.run.RunFiles;
import dev.fairing.load.run.Sample;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the load tool learns of a real server, as far as that holds on a busy machine. */
@Tag("slow")
class WatchedServerTest extends WithBottlenecks {
    @Test
    void theAdminPortAndThePidGiveTheirGauges() throws Exception {
        Run run = run("/downstream --rate 200 --connections 16 --duration 3s --timeout 1s" + admin + pid);

        assertThat(Sample.mean(run.samples(), Gauge.SERVER_P50_MILLIS)).isGreaterThan(50);
        assertThat(Sample.mean(run.samples(), Gauge.WORKERS_LIMIT)).isEqualTo(4);
        assertThat(run.samples().get(0).gauges())
                .containsKeys(
                        "serverCores",
                        "serverHeapBytes",
                        "serverGcPaused",
                        "serverHostCpu",
                        "serverHostMemory",
                        "hostCpu",
                        "hostMemory");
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
