package dev.fairing.testkit;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** One Cassandra node on loopback. It syncs each write, since tests kill it. */
public final class Cassandra extends ChildServer {
    private static final List<String> OPENED = List.of(
            "java.io",
            "java.nio",
            "java.lang",
            "java.lang.reflect",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "sun.nio.ch",
            "jdk.internal.misc",
            "jdk.internal.ref");

    private final int port = Ports.free();

    public Cassandra(Path parent) throws IOException {
        super("cassandra", parent);
        Files.writeString(folder.resolve("cassandra.yaml"), """
                cluster_name: test
                num_tokens: 1
                initial_token: 0
                partitioner: org.apache.cassandra.dht.Murmur3Partitioner
                endpoint_snitch: SimpleSnitch
                commitlog_sync: batch
                listen_address: 127.0.0.1
                rpc_address: 127.0.0.1
                storage_port: %2$s
                native_transport_port: %1$s
                seed_provider:
                  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
                    parameters: [{seeds: "127.0.0.1:%2$s"}]
                """.formatted(port, Ports.free()));
        Files.writeString(folder.resolve("logback.xml"), """
                <configuration>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>%level %msg%n</pattern></encoder></appender>
                  <root level="INFO"><appender-ref ref="out"/></root>
                </configuration>
                """);
        start();
    }

    public void start() throws IOException {
        String agent = Pattern.compile(File.pathSeparator)
                .splitAsStream(classPath())
                .filter(jar -> jar.contains("jamm-"))
                .findFirst()
                .orElseThrow();
        List<String> arguments = new ArrayList<>(List.of(
                "-javaagent:" + agent,
                "-Dlogback.configurationFile=logback.xml",
                "-Dcassandra.config=" + folder.resolve("cassandra.yaml").toUri(),
                "-Dcassandra.storagedir=" + folder.resolve("data"),
                "-Dcassandra-foreground=yes",
                "-Dcassandra.skip_wait_for_gossip_to_settle=0"));
        OPENED.forEach(name -> arguments.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        arguments.add("org.apache.cassandra.service.CassandraDaemon");
        launch(arguments, "Startup complete");
    }

    public String address() {
        return "127.0.0.1:" + port;
    }
}
