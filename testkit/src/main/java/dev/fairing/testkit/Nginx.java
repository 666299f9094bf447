package dev.fairing.testkit;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real nginx on loopback that spreads requests over local servers, on connections that it keeps. It says that its clients came by https. */
public final class Nginx implements AutoCloseable {
    private final int port = Ports.free();
    private final Process process;

    public Nginx(Path folder, int... upstreamPorts) throws IOException {
        Path home = Files.createDirectories(folder.resolve("nginx")).toAbsolutePath();
        String upstreams = Arrays.stream(upstreamPorts)
                .mapToObj(upstream -> "server 127.0.0.1:" + upstream + " max_fails=0;")
                .collect(Collectors.joining(" "));
        String temporary = Stream.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
                .map(kind -> kind + "_temp_path " + kind + ";")
                .collect(Collectors.joining(" "));
        Path configuration = Files.writeString(home.resolve("nginx.conf"), """
                daemon off;
                # As root, nginx would look for a group "nobody", which Debian lacks. Any other user's nginx ignores this.
                user root;
                master_process off;
                pid pid;
                error_log stderr;
                events {}
                http {
                  access_log off;
                  %s
                  upstream service { %s keepalive 32; }
                  server {
                    listen 127.0.0.1:%d;
                    keepalive_requests 1000000;
                    location / {
                      proxy_pass http://service;
                      proxy_http_version 1.1;
                      proxy_set_header Connection "";
                      proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
                      proxy_set_header X-Forwarded-Proto https;
                    }
                  }
                }
                """.formatted(temporary, upstreams, port));
        process = new ProcessBuilder(
                        Repository.program("nginx").toString(),
                        "-e",
                        "stderr",
                        "-p",
                        home + "/",
                        "-c",
                        configuration.toString())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("output").toFile())
                .start();
        await().ignoreExceptions().untilAsserted(() -> new RawClient(port).close());
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
