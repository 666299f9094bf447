package dev.fairing.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Java;
import dev.fairing.testkit.Manual;
import dev.fairing.testkit.RawClient;
import dev.fairing.tokens.TokenServer;
import dev.fairing.tokens.TokenService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's whole programs as they are printed, and so needs their ports 8080, 8081 and 8088 to be free. */
@Tag("slow")
class ProgramsTest {
    @TempDir
    Path folder;

    private Process run(String page) throws IOException {
        Path source = Files.writeString(
                folder.resolve("Program.java"), Manual.snippet(page, "java").text());
        return new ProcessBuilder(Java.command("-cp", System.getProperty("java.class.path"), source.toString()))
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile())
                .start();
    }

    @Test
    void theMenuIsServed() throws IOException {
        Process menu = run("views.md");
        try {
            await().atMost(Duration.ofSeconds(60))
                    .failFast(() -> assertThat(menu.isAlive())
                            .as(Files.readString(folder.resolve("err")))
                            .isTrue())
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(
                                    RawClient.call(8080, "GET /menu", null).summary())
                            .isEqualTo("200 {\"name\":\"Lunch\"}"));
        } finally {
            menu.destroyForcibly().onExit().join();
        }
    }

    @Test
    void theSaleTakesTwoSeats() throws IOException, InterruptedException {
        try (TokenService service = TokenService.builder().start();
                TokenServer server = TokenServer.builder(service).start()) {
            assertThat(server.port()).isEqualTo(8088);
            assertThat(run("tokens.md").waitFor())
                    .as(Files.readString(folder.resolve("err")))
                    .isZero();
            assertThat(Files.readAllLines(folder.resolve("out"))).contains("granted, 98 remaining");
        }
    }
}
