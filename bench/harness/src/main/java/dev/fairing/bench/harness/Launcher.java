package dev.fairing.bench.harness;

import dev.fairing.bench.resources.Setup;
import dev.fairing.testkit.Keys;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.Repository;
import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Builds the servers, and starts each in a JVM and a working folder of its own. */
final class Launcher {
    /** The reasons for these are in docs/performance.md. */
    static final List<String> JVM_OPTIONS = List.of("-Xms512m", "-Xmx512m", "-XX:+UseParallelGC");

    /** An option that stands for the agent's flag, whose jar has a version in its name. */
    static final String FAIRING_AGENT = "-javaagent:fairing-agent";

    private static final String HEAP_LIMIT = "-Xmx512m";

    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final Path folder;

    Launcher(Path folder) {
        this.folder = folder;
    }

    static void build(List<Case> cases) throws IOException, InterruptedException {
        String modules = cases.stream()
                .flatMap(each -> each.servers().stream())
                .filter(Server::runsOnJvm)
                .map(server -> server.jvmOptions().contains(FAIRING_AGENT)
                        ? "fairing-agent,bench/" + server.module()
                        : "bench/" + server.module())
                .distinct()
                .collect(Collectors.joining(","));
        if (modules.isEmpty()) {
            return;
        }
        System.err.println("Building " + modules);
        Children.run(
                List.of("mvn", "-B", "-q", "-Pall,bench", "-Dmaven.test.skip", "-pl", modules, "-am", "package"), 1);
    }

    RunningServer start(Server server, Call firstCall, Run run) throws IOException, InterruptedException {
        RunningServer running = launch(server, run);
        running.awaitFirstReply(firstCall);
        return running;
    }

    /** Does not wait for it to listen. */
    RunningServer launch(Server server, Run run) throws IOException, InterruptedException {
        Collector.prepareFor(server);
        Path home = Files.createTempDirectory(folder, server.name());
        int port = Ports.free();
        int adminPort = Ports.free();
        List<String> command = server.runsOnJvm()
                ? javaCommand(server, run, port, adminPort)
                : List.of(compile(server, home).toString(), Integer.toString(port));
        ProcessBuilder process = Children.command(command).directory(home.toFile());
        return new RunningServer(server, process, home, new Client(port), adminPort);
    }

    private static Path compile(Server server, Path into) throws IOException, InterruptedException {
        Path program = into.resolve(server.name());
        Path source = Path.of("bench", server.module(), server.entry());
        Children.run(List.of("cc", "-O2", "-Wall", "-o", program.toString(), source.toString()), 1);
        return program;
    }

    private List<String> javaCommand(Server server, Run run, int port, int adminPort)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(server.needsJdk25() ? Repository.program("java25").toString() : JAVA);
        command.addAll(server.defaultFlags() ? List.of(HEAP_LIMIT) : JVM_OPTIONS);
        // The warm-up reads the compiler threads' CPU time, which would vanish with a thread.
        command.add("-XX:-UseDynamicNumberOfCompilerThreads");
        if (run.mode() == Mode.PINNED && !server.defaultFlags()) {
            command.add("-XX:ActiveProcessorCount=1");
        }
        command.add("-Djava.io.tmpdir=" + folder);
        command.add("-D" + Setup.PORT_PROPERTY + "=" + port);
        command.add("-D" + Setup.ADMIN_PORT_PROPERTY + "=" + adminPort);
        if (server.jvmOptions().contains("-Dbench.yaml=tls.yml")) {
            command.add("-Ddw.server.applicationConnectors[1].port=" + adminPort);
            command.add("-Ddw.server.applicationConnectors[1].keyStorePath=" + newKeyStore());
        }
        command.addAll(run.profiler().jvmOptions());
        command.addAll(run.options().jvmOptions());
        for (String option : server.jvmOptions()) {
            command.add(option.equals(FAIRING_AGENT) ? "-javaagent:" + agentJar() : option);
        }
        command.addAll(program(server));
        return command;
    }

    private static Path agentJar() throws IOException {
        try (DirectoryStream<Path> jars =
                Files.newDirectoryStream(Path.of("fairing-agent", "target"), "fairing-agent-*[0-9].jar")) {
            return jars.iterator().next().toAbsolutePath();
        }
    }

    private Path newKeyStore() throws IOException, InterruptedException {
        try {
            return Keys.create(Files.createTempDirectory(folder, "keys"), "server")
                    .keyStore();
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private Path compileWithJdk25(Server server, String classPath) throws IOException, InterruptedException {
        Path classes = Files.createTempDirectory(folder, "classes");
        Path source = Path.of(
                "bench", server.module(), "src/main/java", server.entry().replace('.', '/') + ".java");
        Children.run(
                List.of(
                        Repository.program("java25").resolveSibling("javac").toString(),
                        "-proc:none",
                        "-cp",
                        classPath,
                        "-d",
                        classes.toString(),
                        source.toString()),
                1);
        return classes;
    }

    private static Path built(String module, String file) {
        Path built = Path.of("bench", module, "target", file).toAbsolutePath();
        if (!Files.exists(built)) {
            throw new BenchFailure(built + " is missing. Run again without --no-build.");
        }
        return built;
    }

    static String classPath(String module) throws IOException {
        Path list = built(module, "classpath.txt");
        return list.resolveSibling("classes")
                + File.pathSeparator
                + Files.readString(list).strip();
    }

    private List<String> program(Server server) throws IOException, InterruptedException {
        if (server.entry().endsWith(".jar")) {
            return List.of("-jar", built(server.module(), server.entry()).toString());
        }
        String classPath = classPath(server.module());
        if (server.module().equals("helidon")) {
            classPath += File.pathSeparator + compileWithJdk25(server, classPath);
        }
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
}
