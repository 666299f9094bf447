package dev.fairing.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.load.run.Run;
import dev.fairing.load.run.RunFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real load tool against the {@link Bottlenecks} server, each in a JVM of its own. */
abstract class WithBottlenecks {
    @TempDir
    static Path folder;

    private static Jvm server;
    static String url;
    static String pid;
    static String admin;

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
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static Run run(String arguments) throws Exception {
        Path json = Files.createTempFile(folder, "run", ".json");
        try (Jvm tool = Jvm.load(folder, url + arguments + " --json " + json)) {
            tool.process().waitFor();
            assertThat(json).as(Files.readString(tool.err())).isNotEmptyFile();
        }
        return RunFiles.read(json);
    }
}
