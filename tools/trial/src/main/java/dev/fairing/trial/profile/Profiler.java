package dev.fairing.trial.profile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.fairing.reports.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Samples the CPU of a local JVM with async-profiler. Java Flight Recorder sees only Java code, and would show a native
 * compressor that takes most of a request as next to nothing.
 */
public final class Profiler implements AutoCloseable {
    private final long pid;
    private final Path folder;
    private final Path library;
    private final Path stacks;

    public Profiler(long pid) {
        this.pid = pid;
        String system = System.getProperty("os.name");
        String platform = system.startsWith("Mac")
                ? "macos"
                : system.equals("Linux")
                        ? (System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64")
                        : "";
        try (InputStream in = Profiler.class.getResourceAsStream("/" + platform + "/libasyncProfiler.so")) {
            if (in == null) {
                throw new ToolException("The profiler runs on Linux and macOS.");
            }
            folder = Files.createTempDirectory("fairing-profile");
            library = folder.resolve("libasyncProfiler.so");
            stacks = folder.resolve("stacks");
            Files.copy(in, library);
        } catch (IOException e) {
            throw new ToolException("Cannot unpack the profiler", e);
        }
    }

    public Costs during(Runnable load) {
        send("start,event=cpu,interval=1ms,loglevel=none");
        try {
            load.run();
        } finally {
            send("stop,collapsed,ann,loglevel=none,file=" + stacks);
        }
        Costs costs = new Costs();
        try (Stream<String> lines = Files.lines(stacks, ISO_8859_1)) {
            lines.forEach(costs::add);
        } catch (IOException e) {
            throw new ToolException("Cannot read the profile", e);
        }
        return costs;
    }

    private void send(String command) {
        try {
            VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
            try {
                jvm.loadAgentPath(library.toString(), command);
            } finally {
                jvm.detach();
            }
        } catch (IOException | AttachNotSupportedException | AgentLoadException | AgentInitializationException e) {
            throw new ToolException("The service's JVM did not take the profiler", e);
        }
    }

    @Override
    public void close() {
        Stream.of(library, stacks, folder).forEach(file -> file.toFile().delete());
    }
}
