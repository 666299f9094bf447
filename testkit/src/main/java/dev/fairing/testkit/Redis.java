package dev.fairing.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real Valkey or Redis, or one as a Sentinel, which can be killed and started again on the same data and port. */
public final class Redis implements AutoCloseable {
    private final Path folder;
    private final int port = Ports.free();
    private final List<String> command;
    private @Nullable Process process;

    private Redis(Path parent, boolean sentinel, String... settings) throws IOException {
        folder = Files.createDirectories(parent.resolve("redis-" + port)).toAbsolutePath();
        Files.writeString(
                folder.resolve("redis.conf"),
                "bind 127.0.0.1\nport " + port + "\n" + (sentinel ? "" : "save \"\"\nrepl-diskless-sync-delay 0\n")
                        + String.join("\n", settings) + "\n");
        String program = Repository.program("redis").toString();
        command = sentinel ? List.of(program, "redis.conf", "--sentinel") : List.of(program, "redis.conf");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        start();
    }

    /** Each setting is a line of redis.conf. */
    public static Redis start(Path parent, String... settings) throws IOException {
        return new Redis(parent, false, settings);
    }

    /** Watches a master under the name "main". */
    public static Redis sentinel(Path parent, Redis master, int quorum, String... settings) throws IOException {
        return new Redis(
                parent,
                true,
                "sentinel monitor main 127.0.0.1 " + master.port + " " + quorum,
                "sentinel down-after-milliseconds main 1000",
                "sentinel failover-timeout main 2000",
                String.join("\n", settings));
    }

    public void start() throws IOException {
        Process started = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        process = started;
        await().atMost(Duration.ofSeconds(30)).pollDelay(Duration.ofMillis(10)).until(() -> {
            String output = Files.readString(folder.resolve("output"), ISO_8859_1);
            if (!started.isAlive()) {
                throw new IllegalStateException("Redis has ended:\n" + output);
            }
            return output.contains("Ready to accept connections") || output.contains("Sentinel ID is");
        });
    }

    public int port() {
        return port;
    }

    public long pid() {
        return requireNonNull(process).pid();
    }

    public String uri() {
        return "redis://127.0.0.1:" + port;
    }

    /** Sends commands as redis-cli reads them, a line each, and returns all that comes back, as it is on the wire. */
    public String call(String commands) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(30_000);
            socket.getOutputStream().write((commands + "\r\nQUIT\r\n").getBytes(UTF_8));
            // A Sentinel knows no QUIT, and any other would give up a WAIT at this.
            if (command.contains("--sentinel")) {
                socket.shutdownOutput();
            }
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until a command's reply holds a text. It asks again if it is cut off, as by a Sentinel's failover. */
    public void awaitReply(String asked, String text) {
        await().atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                .until(() -> call(asked), reply -> reply.contains(text));
    }

    /** Kills it without warning. */
    @Override
    public void close() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }
}
