package dev.fairing.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fairing.testkit.Java;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.RawClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The example in a JVM of its own, set up by its environment alone. */
final class Pod implements AutoCloseable {
    final int port = Ports.free();

    private final int probePort = Ports.free();
    private final Path output;
    private final ProcessBuilder command;
    private Process process;

    Pod(Path folder, Issuer issuer, String... jvmOptions) throws IOException {
        output = Files.createTempFile(folder, "pod", ".log");
        List<String> words = Java.command("--enable-native-access=ALL-UNNAMED");
        words.addAll(List.of(jvmOptions));
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), OrdersServer.class.getName()));
        command = new ProcessBuilder(words)
                .redirectErrorStream(false)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()))
                .redirectError(ProcessBuilder.Redirect.appendTo(errors().toFile()));
        command.environment()
                .putAll(Map.of(
                        "ORDERS_KEY_SET",
                        issuer.origin() + "/keys",
                        "ORDERS_ISSUER",
                        issuer.origin(),
                        "ORDERS_SHOP_ORIGIN",
                        issuer.origin(),
                        "FAIRING_HOST",
                        "127.0.0.1",
                        "FAIRING_PORT",
                        "" + port,
                        "FAIRING_PROBE_PORT",
                        "" + probePort,
                        "FAIRING_ADMIN_PORT",
                        "0",
                        "FAIRING_TRUSTED_PROXIES",
                        "127.0.0.1",
                        "FAIRING_DRAIN_DELAY",
                        "1s"));
        start();
    }

    private Path errors() {
        return output.resolveSibling(output.getFileName() + ".err");
    }

    void start() throws IOException {
        process = command.start();
        await().atMost(Duration.ofSeconds(90))
                .ignoreExceptions()
                .until(() -> !process.isAlive() || probe("/ready") == 200);
        assertThat(process.isAlive()).as(errorOutput()).isTrue();
    }

    int probe(String path) {
        return RawClient.call(probePort, "GET " + path, null).status();
    }

    /** Sends SIGTERM, and waits for the end. */
    void stop() throws InterruptedException {
        process.destroy();
        await().pollInterval(Duration.ofMillis(20)).until(() -> probe("/ready") == 503);
        process.waitFor();
    }

    String errorOutput() throws IOException {
        return Files.readString(errors());
    }

    List<JsonNode> accessLog() throws IOException {
        return json(Files.readString(output));
    }

    /** Without the JVM's own warnings. */
    List<JsonNode> applicationLog() throws IOException {
        return json(errorOutput().replaceAll("(?m)^WARNING: .*\n", ""));
    }

    private static List<JsonNode> json(String lines) throws IOException {
        List<JsonNode> objects = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(lines)
                .readAll();
        assertThat(objects).hasSize((int) lines.lines().count());
        return objects;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
