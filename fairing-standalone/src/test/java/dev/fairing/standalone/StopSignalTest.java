package dev.fairing.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Java;
import jakarta.ws.rs.core.Feature;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SIGTERM for a server, in a JVM of its own, that has not finished its start. */
@Tag("thorough")
class StopSignalTest {
    /** Holds its start at a given point until the JVM has begun to stop. */
    public static final class Program {
        private static final CompletableFuture<Void> STOPPING = new CompletableFuture<>();
        private static final CompletableFuture<Void> MAIN_ENDED = new CompletableFuture<>();

        private static boolean awaitSignal() {
            System.out.println("waiting");
            STOPPING.join();
            return true;
        }

        public static void main(String[] arguments) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                STOPPING.complete(null);
                MAIN_ENDED.join();
            }));
            boolean early = arguments[0].equals("before");
            try {
                if (early) {
                    awaitSignal();
                }
                FairingServer.builder()
                        .host("127.0.0.1")
                        .port(0)
                        .register((Feature) context -> early || awaitSignal())
                        .drainDelay(Duration.ofHours(1))
                        .onStop(() -> System.out.println("pool closed"))
                        .start();
            } catch (RuntimeException e) {
                System.out.println(e);
            } finally {
                MAIN_ENDED.complete(null);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"before", "during"})
    void theServerStopsCleanly(String when, @TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(
                        Java.command("-cp", System.getProperty("java.class.path"), Program.class.getName(), when))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Files.readString(output).contains("waiting"));
            process.destroy();
            assertThat(process.waitFor()).isEqualTo(143);
            assertThat(Files.readString(output))
                    .contains("pool closed", "Stopped")
                    .doesNotContain("Exception", "Serving on");
        } finally {
            process.destroyForcibly();
        }
    }
}
