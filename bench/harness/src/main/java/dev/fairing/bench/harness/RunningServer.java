package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A server's process, and the account of what was sent to it. */
final class RunningServer {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Server server;
    private final Path home;
    private final Path output;
    private final Client client;
    private final int adminPort;
    private final Ledger ledger = new Ledger();
    private final long startedAt;
    private final Process process;
    private Duration firstReply = Duration.ZERO;

    RunningServer(Server server, ProcessBuilder command, Path home, Client client, int adminPort) throws IOException {
        this.adminPort = adminPort;
        this.server = server;
        this.home = home;
        this.client = client;
        output = home.resolve("output.log");
        startedAt = System.nanoTime();
        process = command.redirectOutput(output.toFile()).start();
    }

    Server server() {
        return server;
    }

    Client client() {
        return client;
    }

    Path home() {
        return home;
    }

    int adminPort() {
        return adminPort;
    }

    Ledger ledger() {
        return ledger;
    }

    long pid() {
        return process.pid();
    }

    Duration firstReply() {
        return firstReply;
    }

    Duration cpu() throws IOException {
        requireAlive();
        return process.info().totalCpuDuration().orElseThrow();
    }

    double residentMegabytes() throws IOException {
        return Proc.megabytes(Path.of("/proc/" + pid() + "/status"), "VmRSS");
    }

    void awaitFirstReply(Call call) throws IOException, InterruptedException {
        while (true) {
            try {
                probe(call);
                firstReply = Duration.ofNanos(System.nanoTime() - startedAt);
                return;
            } catch (ConnectException notListeningYet) {
                requireAlive();
                if (System.nanoTime() - startedAt > PATIENCE.toNanos()) {
                    throw failure("did not listen within " + PATIENCE.toSeconds() + " s");
                }
                Thread.sleep(10);
            }
        }
    }

    /** Sends one request, checks its reply and returns the server's count for that path. */
    long probe(Call call) throws IOException {
        long id = call.idOf(client.send(call), server.title());
        ledger.answered(call.path(), id);
        return id;
    }

    /** Shows that validation is really on. */
    void requireRefusal(Call invalid) throws IOException {
        Call.Reply reply = client.send(invalid);
        if (reply.status() != 400 && reply.status() != 422) {
            throw failure("answered an invalid request to " + invalid.target() + " with " + reply + ", not 400 or 422");
        }
        ledger.uncounted(invalid.path());
    }

    /** Reads the server's count once the requests that wrk left behind have all run. */
    void settle(Call call) throws IOException, InterruptedException {
        long before;
        do {
            before = probe(call);
            Thread.sleep(100);
        } while (probe(call) != before + 1);
    }

    void moveTo(String cores) throws IOException, InterruptedException {
        // taskset fails if a thread ends while it goes through them.
        Children.run(List.of("taskset", "-a", "-p", "-c", cores, Long.toString(pid())), 5);
    }

    /** Stops the server with SIGTERM, so that it flushes its log, and compares the counts. */
    Ledger.Audit stop() throws IOException, InterruptedException {
        requireAlive();
        process.destroy();
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw failure("did not stop within " + PATIENCE.toSeconds() + " s of SIGTERM");
        }
        Ledger.Audit audit = ledger.audit(server.log(), LogLines.countByPath(home));
        Scratch.delete(home);
        return audit;
    }

    void requireAlive() throws IOException {
        if (!process.isAlive()) {
            throw failure("exited with status " + process.exitValue());
        }
    }

    /** Quotes the server's output, which is about to be deleted. */
    BenchFailure failure(String what) throws IOException {
        try (Stream<String> lines = Files.lines(output, ISO_8859_1)) {
            String start =
                    lines.filter(line -> LogLines.path(line) == null).limit(80).collect(Collectors.joining("\n"));
            return new BenchFailure(server.title() + " " + what + ". Its output begins:\n" + start);
        }
    }
}
