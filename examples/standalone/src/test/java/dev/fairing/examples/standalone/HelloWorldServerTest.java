package dev.fairing.examples.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.RawClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example as a process of its own, as bin/demo standalone runs it. */
class HelloWorldServerTest {
    @Test
    void itGreetsValidatesAndAnswersAndLogsEveryBegunRequestThroughSigterm(@TempDir Path folder) throws Exception {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Dport=0",
                        "-DadminPort=0",
                        "-cp",
                        System.getProperty("java.class.path"),
                        HelloWorldServer.class.getName())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Files.readString(err).contains("HelloWorldResource#sayHello"));
            int port = Pattern.compile("on port (\\d+)")
                    .matcher(Files.readString(err))
                    .results()
                    .mapToInt(found -> Integer.parseInt(found.group(1)))
                    .findFirst()
                    .orElseThrow();
            try (RawClient idle = new RawClient(port);
                    RawClient begun = new RawClient(port).send("GET /hello-world HTTP/1.1\r\n")) {
                assertThat(RawClient.call(port, "GET /hello-world?name=Ada", null)
                                .summary())
                        .isEqualTo("200 {\"id\":1,\"content\":\"Hello, Ada!\"}");
                assertThat(RawClient.call(port, "GET /hello-world?name=Adelaide", null)
                                .summary())
                        .startsWith("400 {\"errors\":[");
                process.toHandle().destroy();
                assertThat(idle.isClosedByServer()).isTrue();
                assertThat(begun.send("Host: test\r\n\r\n").read().text())
                        .isEqualTo("{\"id\":2,\"content\":\"Hello, Stranger!\"}");
            }
            assertThat(process.waitFor(60, TimeUnit.SECONDS)).isTrue();
            assertThat(Files.readAllLines(out))
                    .hasSize(3)
                    .last()
                    .asString()
                    .contains("\"GET /hello-world HTTP/1.1\" 200 37");
        } finally {
            process.destroyForcibly();
        }
    }
}
