package dev.fairing.load.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.tools.attach.VirtualMachine;
import dev.fairing.load.run.Profile;
import dev.fairing.reports.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Samples a local JVM with JFR, through the JDK's jcmd. */
public final class FlightRecording implements AutoCloseable {
    private static final String SAMPLE = "jdk.ExecutionSample";
    private static final String SETTINGS = """
            <configuration version="2.0">
              <event name="%s"><setting name="enabled">true</setting><setting name="period">2 ms</setting></event>
            </configuration>
            """.formatted(SAMPLE);

    private final long pid;
    private final String name = "fairing-load-" + ProcessHandle.current().pid();
    private final Path folder;
    private boolean recording;

    /** @param mostSeconds when the recording ends by itself, should this process be killed */
    public FlightRecording(long pid, double mostSeconds) {
        this.pid = pid;
        requireJvm(pid);
        try {
            folder = Files.createTempDirectory("fairing-profile");
            Files.writeString(folder.resolve("samples.jfc"), SETTINGS);
        } catch (IOException e) {
            throw new ToolException("Cannot make a folder for the profile", e);
        }
        try {
            jcmd(
                    "Started recording",
                    "JFR.start",
                    "settings=" + quoted("samples.jfc"),
                    "filename=" + quoted("run.jfr"),
                    "duration=" + (long) Math.ceil(mostSeconds) + "s");
        } catch (ToolException e) {
            close();
            throw e;
        }
        recording = true;
    }

    /** Attaching sends SIGQUIT, which would end any other kind of server. */
    private static void requireJvm(long pid) {
        if (VirtualMachine.list().stream().noneMatch(jvm -> jvm.id().equals(Long.toString(pid)))) {
            throw new ToolException("A profile needs a JVM of this user, and jps does not list process " + pid + ".");
        }
    }

    private String quoted(String file) {
        return "\"" + folder.resolve(file) + "\"";
    }

    /** jcmd exits with 0 even if the command is refused, so its words decide. */
    private void jcmd(String success, String command, String... arguments) {
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                Long.toString(pid),
                command,
                "name=" + name));
        line.addAll(List.of(arguments));
        try (InputStream in =
                new ProcessBuilder(line).redirectErrorStream(true).start().getInputStream()) {
            String output = new String(in.readAllBytes(), UTF_8);
            if (!output.contains(success)) {
                throw new ToolException("Cannot profile process " + pid + ": "
                        + output.lines().skip(1).findFirst().orElse(output.strip()));
            }
        } catch (IOException e) {
            throw new ToolException("Cannot run the JDK's jcmd", e);
        }
    }

    /** Stops, and sums the samples between two times. */
    public Profile finish(Instant from, Instant to, double kernelShare) {
        recording = false;
        jcmd("Stopped recording", "JFR.stop");
        LayerShares shares = new LayerShares();
        try (RecordingFile file = new RecordingFile(folder.resolve("run.jfr"))) {
            while (file.hasMoreEvents()) {
                RecordedEvent event = file.readEvent();
                if (event.getEventType().getName().equals(SAMPLE)
                        && event.getStackTrace() != null
                        && !event.getStackTrace().getFrames().isEmpty()
                        && event.getStartTime().isAfter(from)
                        && event.getStartTime().isBefore(to)) {
                    shares.add(event.getStackTrace().getFrames().stream()
                            .map(frame -> new LayerShares.Frame(
                                    frame.getMethod().getType().getName(),
                                    frame.getMethod().getName()))
                            .toList());
                }
            }
        } catch (IOException e) {
            throw new ToolException("Cannot read the profile of process " + pid, e);
        }
        return shares.toProfile(kernelShare);
    }

    @Override
    public void close() {
        if (recording) {
            recording = false;
            jcmd("", "JFR.stop");
        }
        Stream.of("samples.jfc", "run.jfr", "")
                .forEach(file -> folder.resolve(file).toFile().delete());
    }
}
