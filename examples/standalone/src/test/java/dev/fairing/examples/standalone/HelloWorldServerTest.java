package dev.fairing.examples.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Java;
import dev.fairing.testkit.RawClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example as a process of its own, as bin/demo standalone runs it. */
class HelloWorldServerTest {
    private Path out;
    private Process process;
    private int port;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        out = folder.resolve("out");
        Path err = folder.resolve("err");
        process = new ProcessBuilder(Java.command(
                        "-Dport=0",
                        "-DadminPort=0",
                        "-cp",
                        System.getProperty("java.class.path"),
                        HelloWorldServer.class.getName()))
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        await().atMost(Duration.ofSeconds(60))
                .until(() -> Files.readString(err).contains("HelloWorldResource#sayHello"));
        port = Pattern.compile("on port (\\d+)")
                .matcher(Files.readString(err))
                .results()
                .mapToInt(found -> Integer.parseInt(found.group(1)))
                .findFirst()
                .orElseThrow();
    }

    @AfterEach
    void stop() {
        process.destroyForcibly();
    }

    @Test
    void itGreetsValidatesAndAnswersAndLogsEveryBegunRequestThroughSigterm() throws Exception {
        try (RawClient idle = new RawClient(port);
                RawClient begun = new RawClient(port).send("GET /hello-world HTTP/1.1\r\n")) {
            assertThat(RawClient.call(port, "GET /hello-world?name=Ada", null).summary())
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
    }

    @Test
    void underLoadSigtermLeavesNoCallUnansweredOrUnlogged() throws Exception {
        Set<String> replies = ConcurrentHashMap.newKeySet();
        List<Thread> clients = Stream.generate(() -> new Thread(() -> greetUntilClosed(replies)))
                .limit(32)
                .toList();
        clients.forEach(Thread::start);
        await().atMost(Duration.ofSeconds(60)).until(() -> replies.size() > 2000);
        process.toHandle().destroy();
        for (Thread client : clients) {
            client.join();
        }
        assertThat(process.waitFor(60, TimeUnit.SECONDS)).isTrue();
        // The resource numbers its calls, so one that was not answered would leave a gap, or a line too many.
        assertThat(replies)
                .isEqualTo(IntStream.rangeClosed(1, replies.size())
                        .mapToObj(id -> "200 {\"id\":" + id + ",\"content\":\"Hello, Stranger!\"}")
                        .collect(Collectors.toSet()));
        assertThat(Files.readAllLines(out)).hasSameSizeAs(replies).allMatch(line -> line.contains("\" 200 "));
    }

    private void greetUntilClosed(Set<String> replies) {
        try (RawClient client = new RawClient(port)) {
            while (true) {
                replies.add(client.send(RawClient.request("GET /hello-world", null))
                        .read()
                        .summary());
            }
        } catch (UncheckedIOException closed) {
            // Every client ends so.
        }
    }
}
