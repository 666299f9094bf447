package dev.fairing.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real server in a JVM of its own, which can be killed and started again on the same data and ports. */
abstract class ChildServer implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(100);

    final Path folder;
    private final String name;
    private @Nullable Process process;

    ChildServer(String name, Path parent) throws IOException {
        this.name = name;
        this.folder = Files.createTempDirectory(parent, name).toAbsolutePath();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** The build writes it, in the testkit module of the server's name. */
    final String classPath() throws IOException {
        return Files.readString(Repository.root().resolve("testkit/" + name + "/target/classpath.txt"))
                .strip();
    }

    final Process java(List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Repository.program("java17").toString(),
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-cp",
                classPath()));
        command.addAll(arguments);
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }

    /** Does not wait, since the nodes of a cluster may need each other to become ready. */
    final void launch(List<String> arguments) throws IOException {
        process = java(arguments);
    }

    final void awaitOutput(String ready) {
        Process started = requireNonNull(process);
        await().atMost(PATIENCE).until(() -> {
            String output = Files.readString(folder.resolve("output"), ISO_8859_1);
            if (!started.isAlive()) {
                throw new IllegalStateException(
                        name + " has ended:\n" + output.substring(Math.max(0, output.length() - 3000)));
            }
            return output.contains(ready);
        });
    }

    /** Kills it without warning. */
    @Override
    public final void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }
}
