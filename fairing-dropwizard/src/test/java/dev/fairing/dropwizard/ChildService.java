package dev.fairing.dropwizard;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fairing.testkit.Java;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.RawClient;
import dev.fairing.testkit.RawReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The {@link OperatedApplication} in a JVM of its own, for what a test cannot do to its own: agents, a small heap, SIGTERM. */
final class ChildService implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** In it, {@code $TYPE} is the connector's type, and {@code $PORT} and {@code $ADMIN} are free ports. */
    static final String YAML = """
            server:
              rootPath: /api/*
              shutdownGracePeriod: 3s
              applicationConnectors:
                - {type: $TYPE, port: $PORT, bindHost: 127.0.0.1, useForwardedHeaders: true}
              #connectors
              adminConnectors:
                - {type: http, port: $ADMIN, bindHost: 127.0.0.1}
              requestLog: {appenders: []}
            logging:
              appenders:
                - {type: console, target: stderr, logFormat: "%level [%X{trace_id}%X{dd.trace_id}] %msg%n"}
            """;

    final int port = Ports.free();
    private final int adminPort = Ports.free();
    private final Path output;
    private final Process process;

    /** Its standard output is a pipe that nobody reads. */
    ChildService(Way way, Path folder, String yaml, List<String> jvmOptions) throws IOException {
        this(way, folder, yaml, jvmOptions, Path.of(Java.command().get(0)));
    }

    ChildService(Way way, Path folder, String yaml, List<String> jvmOptions, Path java) throws IOException {
        Path home = Files.createTempDirectory(folder, way.name());
        output = home.resolve("output");
        Path settings = Files.writeString(
                home.resolve("service.yml"),
                yaml.replace("$TYPE", way == Way.CONNECTOR ? "fairing" : "http")
                        .replace("$PORT", Integer.toString(port))
                        .replace("$ADMIN", Integer.toString(adminPort)));
        List<String> command =
                Java.command("-Dbundle=" + (way != Way.STOCK), "-cp", System.getProperty("java.class.path"));
        command.set(0, java.toString());
        command.addAll(jvmOptions);
        command.addAll(List.of(OperatedApplication.class.getName(), "server", settings.toString()));
        process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectError(output.toFile())
                .start();
        try {
            await().atMost(PATIENCE).until(() -> !process.isAlive() || output().contains("Started oejs.Server"));
            assertThat(process.isAlive()).as(output()).isTrue();
        } catch (RuntimeException | AssertionError e) {
            close();
            throw e;
        }
    }

    RawReply get(String target) {
        return RawClient.call(port, "GET " + target, null);
    }

    RawReply admin(String methodAndTarget) {
        return RawClient.call(adminPort, methodAndTarget, null);
    }

    /** What it has written to standard error. */
    String output() throws IOException {
        return Files.readString(output, ISO_8859_1);
    }

    void sendSigterm() {
        // The process's own method would close the pipe too.
        process.toHandle().destroy();
    }

    /** Sends SIGTERM, and fails unless the process then ends. */
    void terminate() throws InterruptedException {
        sendSigterm();
        assertThat(process.waitFor(40, TimeUnit.SECONDS)).isTrue();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
