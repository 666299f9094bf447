package dev.fairing.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A command that serves, as a process of its own on free ports of loopback. */
record Serving(Jvm jvm, int port, int adminPort) implements AutoCloseable {
    private static final Pattern PORTS = Pattern.compile("on port (\\d+), admin on (\\d+)\\D");

    static Serving start(Path folder, String... arguments) throws IOException {
        return from(System.getProperty("java.class.path"), folder, arguments);
    }

    static Serving from(String classPath, Path folder, String... arguments) throws IOException {
        Jvm jvm = Jvm.start(
                folder,
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                classPath,
                Main.class,
                Stream.concat(Stream.of(arguments), Stream.of("--host", "127.0.0.1", "--port", "0"))
                        .toList());
        Matcher ports = PORTS.matcher(await().atMost(Duration.ofSeconds(60))
                .until(
                        () -> Files.readString(jvm.err()),
                        text -> PORTS.matcher(text).find() || !jvm.process().isAlive()));
        assertThat(ports.find()).as(Files.readString(jvm.err())).isTrue();
        return new Serving(jvm, Integer.parseInt(ports.group(1)), Integer.parseInt(ports.group(2)));
    }

    /** By SIGTERM. */
    void stop() throws InterruptedException {
        jvm.process().toHandle().destroy();
        jvm.process().waitFor();
    }

    @Override
    public void close() {
        jvm.close();
    }
}
