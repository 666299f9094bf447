package dev.fairing.bench.harness;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Records servers with async-profiler. It samples CPU time, so a server gathers next to nothing while the others take
 * their turns.
 */
final class Profiler {
    static final Profiler OFF = new Profiler(null);

    private final @Nullable Path library;

    private Profiler(@Nullable Path library) {
        this.library = library;
    }

    static Profiler unpackInto(Path folder) throws IOException {
        String platform = "aarch64".equals(System.getProperty("os.arch")) ? "linux-arm64" : "linux-x64";
        Path library = folder.resolve("libasyncProfiler.so");
        try (InputStream in = Profiler.class.getResourceAsStream("/" + platform + "/libasyncProfiler.so")) {
            Files.copy(Objects.requireNonNull(in), library);
        }
        return new Profiler(library);
    }

    /** Loaded from the start, the agent makes the JIT keep what it needs to name inlined frames. */
    List<String> jvmOptions() {
        return library == null ? List.of() : List.of("-agentpath:" + library);
    }

    void start(RunningServer server) throws IOException {
        if (library != null && server.server().runsOnJvm()) {
            send(library, server, "start,event=cpu,interval=1ms");
        }
    }

    void stop(RunningServer server, String work, Mode mode) throws IOException {
        if (library != null && server.server().runsOnJvm()) {
            String title = (work + " " + mode + " " + server.server().title())
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^a-z0-9]+", " ")
                    .strip();
            Path file = Files.createDirectories(Path.of("bench", "target", "profiles"))
                    .resolve(title.replace(' ', '-') + ".collapsed");
            send(library, server, "stop,collapsed,file=" + file.toAbsolutePath());
            System.err.println("  wrote " + file);
        }
    }

    private static void send(Path library, RunningServer server, String command) throws IOException {
        try {
            VirtualMachine jvm = VirtualMachine.attach(Long.toString(server.pid()));
            try {
                jvm.loadAgentPath(library.toString(), command);
            } finally {
                jvm.detach();
            }
        } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException e) {
            throw server.failure("refused the profiler's '" + command + "' (" + e + ")");
        }
    }
}
