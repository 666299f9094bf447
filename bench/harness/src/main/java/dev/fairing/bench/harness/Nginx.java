package dev.fairing.bench.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.bench.resources.Setup;
import dev.fairing.content.coding.Coding;
import dev.fairing.testkit.Ports;
import dev.fairing.testkit.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One nginx process on the servers' cores, tuned for one document and logging to a file, as Fairing does. */
final class Nginx implements AutoCloseable {
    static final String PATH = "/view.json";

    private final Process process;
    private final Client client;

    /** It serves the document from a file at {@link #PATH}. */
    static Nginx serving(byte[] json, Run run) throws IOException {
        Path home = Files.createTempDirectory(run.scratch(), "nginx");
        Files.write(home.resolve("view.json"), json);
        Files.write(home.resolve("view.json.gz"), Coding.GZIP.encode(json, Coding.Effort.EACH_UPDATE));
        return new Nginx(home, "", "root .; default_type application/json; gzip_static on; gzip_vary on;", run);
    }

    /** It keeps a server's replies as that has compressed them, for 5 s. */
    static Nginx caching(Client upstream, Run run) throws IOException {
        return new Nginx(
                Files.createTempDirectory(run.scratch(), "nginx"),
                "proxy_cache_path cache keys_zone=replies:1m use_temp_path=off;",
                "location / { proxy_pass %s; proxy_http_version 1.1; proxy_cache replies; proxy_cache_valid 200 5s; proxy_cache_lock on; proxy_cache_use_stale updating; }"
                        .formatted(upstream.url("")),
                run);
    }

    private Nginx(Path home, String inHttp, String inServer, Run run) throws IOException {
        client = new Client(Ports.free());
        String temporary = Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
                .map(kind -> kind + "_temp_path " + kind + ";")
                .collect(Collectors.joining(" "));
        Files.writeString(
                home.resolve("nginx.conf"), """
                daemon off; master_process off; user root; pid nginx.pid; error_log stderr;
                events {}
                http {
                  %s
                  access_log access.log combined buffer=64k;
                  sendfile on; tcp_nopush on; open_file_cache max=100; keepalive_requests 100000000;
                  server { listen %s:%s; %s }
                }
                """.formatted(temporary + inHttp, Setup.HOST, client.port(), inServer));
        process = Children.command(List.of(
                        "taskset",
                        "-c",
                        run.machine().serverCores(run.mode()),
                        Repository.program("nginx").toString(),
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
                throw new BenchFailure("nginx did not start.\n"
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
