package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.bench.resources.Setup;
import dev.fairing.content.coding.Coding;
import dev.fairing.testkit.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One nginx process on the servers' cores, tuned for one stored document and logging to a file, as Fairing does. */
final class Nginx implements AutoCloseable {
    static final String PATH = "/view.json";

    private final Process process;
    private final Client client;

    Nginx(byte[] json, Run run) throws IOException {
        Path home = Files.createTempDirectory(run.scratch(), "nginx");
        Files.write(home.resolve("view.json"), json);
        Files.write(home.resolve("view.json.gz"), Coding.GZIP.encode(json, Coding.Effort.EACH_UPDATE));
        client = new Client(Ports.free());
        String temporary = Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
                .map(kind -> kind + "_temp_path " + kind + ";")
                .collect(Collectors.joining(" "));
        Files.writeString(home.resolve("nginx.conf"), """
                daemon off; master_process off; pid nginx.pid; error_log stderr;
                events {}
                http {
                  %s
                  access_log access.log combined buffer=64k;
                  sendfile on; tcp_nopush on; open_file_cache max=100; keepalive_requests 100000000;
                  server { listen %s:%s; root .; default_type application/json; gzip_static on; gzip_vary on; }
                }
                """.formatted(temporary, Setup.HOST, client.port()));
        process = Children.command(List.of(
                        "taskset",
                        "-c",
                        run.machine().serverCores(run.mode()),
                        "nginx",
                        "-p",
                        home + "/",
                        "-c",
                        "nginx.conf",
                        "-e",
                        "stderr"))
                .start();
        // It writes this once it listens.
        while (!Files.exists(home.resolve("nginx.pid"))) {
            if (!process.isAlive()) {
                throw new BenchFailure("nginx did not start. On Debian or Ubuntu: apt-get install nginx\n"
                        + new String(process.getInputStream().readAllBytes(), UTF_8));
            }
            LockSupport.parkNanos(MILLISECONDS.toNanos(10));
        }
    }

    long pid() {
        return process.pid();
    }

    Client client() {
        return client;
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
