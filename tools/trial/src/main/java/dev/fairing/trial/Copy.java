package dev.fairing.trial;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.fairing.reports.Figures;
import dev.fairing.reports.ToolException;
import dev.fairing.requests.address.Url;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One running copy of the user's service. Fairing's agent joins it, reads the variables that are set here, moves the service to
 * free loopback ports, and writes where it is to a file.
 */
final class Copy implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    /** Jetty's last line of a start. */
    private static final Pattern JETTY_STARTED = Pattern.compile("Started (oejs\\.)?Server@");

    private static final Pattern OBJECTION = Pattern.compile("Stock Dropwizard serves every request, as [^\"\\n]*");
    private static final long STOP_SECONDS = 10;

    /** "stock" or "connector". */
    final String name;

    private final Path folder;
    private final Process process;
    private final Output output;
    private String whyOnStock = "";
    private JsonNode started = MissingNode.getInstance();

    Copy(String name, List<String> command, Path agent) {
        this.name = name;
        try {
            folder = Files.createTempDirectory("fairing-trial");
        } catch (IOException e) {
            throw new ToolException("Cannot make a temporary folder", e);
        }
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "FAIRING_TRIAL",
                        name,
                        "FAIRING_TRIAL_FOLDER",
                        folder.toString(),
                        "FAIRING_TRIAL_PARENT",
                        Long.toString(ProcessHandle.current().pid())));
        // The JVM reads this variable, so it passes through any start script. The quotes allow for spaces.
        builder.environment()
                .merge("JAVA_TOOL_OPTIONS", "\"-javaagent:" + agent + "\"", (own, added) -> own + " " + added);
        try {
            process = builder.start();
            process.getOutputStream().close();
        } catch (IOException e) {
            removeFolder();
            throw new ToolException("Cannot start " + command.get(0), e);
        }
        output = new Output(process.getInputStream());
    }

    /** Returns early if the interrupt completes. */
    void awaitStart(double timeoutSeconds, CompletableFuture<?> interrupt) {
        long deadline = System.nanoTime() + Math.round(timeoutSeconds * 1e9);
        Path file = folder.resolve("started.json");
        while (!Files.exists(file)) {
            // A script may have left the service running behind it.
            boolean ended = !process.isAlive() && service().isEmpty();
            LockSupport.parkNanos(MILLISECONDS.toNanos(100));
            if (interrupt.isDone()) {
                return;
            }
            String advice =
                    "It must be Dropwizard 5, in a JVM on this machine that gets the variable JAVA_TOOL_OPTIONS";
            if (ended) {
                throw failure("did not start: it ended with status " + process.exitValue());
            } else if (!hasAgent() && JETTY_STARTED.matcher(output.tail()).find()) {
                throw failure("started without Fairing's agent, on the ports of its own configuration. " + advice);
            } else if (System.nanoTime() - deadline > 0) {
                throw failure("did not start within " + Figures.number(timeoutSeconds) + " s. "
                        + (hasAgent()
                                ? "Give a longer --start-timeout"
                                : "Fairing's agent has not run in it. " + advice));
            }
        }
        whyOnStock = OBJECTION
                .matcher(output.tail())
                .results()
                .map(line -> " " + line.group() + ".")
                .findFirst()
                .orElse("");
        try {
            started = JSON.readTree(file.toFile());
        } catch (IOException e) {
            throw new ToolException("Cannot read " + file, e);
        }
    }

    private boolean hasAgent() {
        return Files.exists(folder.resolve("pid"));
    }

    /** The service's JVM, which the command may have started through a script. Empty if it has ended or is not known yet. */
    Optional<ProcessHandle> service() {
        try {
            return ProcessHandle.of(Long.parseLong(Files.readString(folder.resolve("pid"))))
                    .filter(ProcessHandle::isAlive);
        } catch (IOException notYet) {
            return Optional.empty();
        }
    }

    ProcessHandle running() {
        return service().orElseThrow(() -> failure("ended during the trial"));
    }

    private ServiceFailure failure(String what) {
        return new ServiceFailure("The " + name + " copy of the service " + what + ".", output.lastLines());
    }

    Url url() {
        return Url.parse(started.path("url").asText());
    }

    Url adminUrl() {
        return Url.parse(started.path("adminUrl").asText());
    }

    /** What Fairing has printed about leaving the service to stock Dropwizard, after a space, or nothing. */
    String whyOnStock() {
        return whyOnStock;
    }

    /** What the agent had to change, beyond the ports. */
    List<String> notes() {
        return started.path("notes").valueStream().map(JsonNode::asText).toList();
    }

    /** Asks every process to end, and then forces those that have not. */
    @Override
    public void close() {
        List<ProcessHandle> all = Stream.concat(Stream.of(process.toHandle()), service().stream())
                .flatMap(each -> Stream.concat(Stream.of(each), each.descendants()))
                .distinct()
                .toList();
        all.forEach(ProcessHandle::destroy);
        awaitEnd(all, STOP_SECONDS);
        all.forEach(ProcessHandle::destroyForcibly);
        awaitEnd(all, 2);
        removeFolder();
    }

    private static void awaitEnd(List<ProcessHandle> processes, long seconds) {
        CompletableFuture.allOf(processes.stream().map(ProcessHandle::onExit).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, seconds, SECONDS)
                .join();
    }

    private void removeFolder() {
        Stream.of("pid", "started.json", "")
                .forEach(file -> folder.resolve(file).toFile().delete());
    }
}
