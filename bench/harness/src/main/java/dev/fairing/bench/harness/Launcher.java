package dev.fairing.bench.harness;

import dev.fairing.bench.resources.Setup;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Builds the servers, and starts each in a JVM and a working folder of its own. */
final class Launcher {
    /** The reasons for these are in docs/performance.md. */
    static final List<String> JVM_OPTIONS = List.of("-Xms512m", "-Xmx512m", "-XX:+UseParallelGC");

    private final Path folder;

    Launcher(Path folder) {
        this.folder = folder;
    }

    static void build(List<Case> cases) throws IOException, InterruptedException {
        String modules = cases.stream()
                .flatMap(each -> each.servers().stream())
                .map(server -> "bench/" + server.module())
                .distinct()
                .collect(Collectors.joining(","));
        System.err.println("Building " + modules);
        Children.run(List.of("mvn", "-B", "-q", "-Pbench", "-Dmaven.test.skip", "-pl", modules, "-am", "package"), 1);
    }

    RunningServer start(Server server, Call firstCall, Run run) throws IOException, InterruptedException {
        Path home = Files.createTempDirectory(folder, server.name());
        int port = freePort();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        // The warm-up reads the compiler threads' CPU time, which would vanish with a thread.
        command.add("-XX:-UseDynamicNumberOfCompilerThreads");
        if (run.mode() == Mode.PINNED) {
            command.add("-XX:ActiveProcessorCount=1");
        }
        command.add("-Djava.io.tmpdir=" + folder);
        command.add("-D" + Setup.PORT_PROPERTY + "=" + port);
        command.addAll(run.profiler().jvmOptions());
        command.addAll(run.options().jvmOptions());
        command.addAll(server.jvmOptions());
        command.addAll(program(server));
        ProcessBuilder process = Children.command(command).directory(home.toFile());
        RunningServer running = new RunningServer(server, process, home, new Client(port));
        running.awaitFirstReply(firstCall);
        return running;
    }

    private List<String> program(Server server) throws IOException {
        Path target = Path.of("bench", server.module(), "target").toAbsolutePath();
        Path built = target.resolve(server.entry().endsWith(".jar") ? server.entry() : "classpath.txt");
        if (!Files.exists(built)) {
            throw new BenchFailure(built + " is missing. Run again without --no-build.");
        }
        if (server.entry().endsWith(".jar")) {
            return List.of("-jar", built.toString());
        }
        String classPath = target.resolve("classes")
                + File.pathSeparator
                + Files.readString(built).strip();
        if (server.routes() == 0) {
            return List.of("-cp", classPath, server.entry());
        }
        Path generated = Files.createTempDirectory(folder, "routes");
        List<String> classes = RouteClasses.compile(server.routes(), generated);
        return List.of(
                "-D" + Setup.RESOURCES_PROPERTY + "=" + String.join(",", classes),
                "-cp",
                classPath + File.pathSeparator + generated,
                server.entry());
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
