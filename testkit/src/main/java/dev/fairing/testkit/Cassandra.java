package dev.fairing.testkit;

import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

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
    private String host = "127.0.0.1";

    /** Each setting is a line of cassandra.yaml. */
    public Cassandra(Path parent, String... settings) throws IOException {
        this(parent, 0, List.of(Ports.free()), settings);
        start();
    }

    /** Three nodes, which share the ring evenly. */
    public static List<Cassandra> cluster(Path parent) throws IOException {
        List<Integer> storagePorts = List.of(Ports.free(), Ports.free(), Ports.free());
        List<Cassandra> nodes = new ArrayList<>();
        for (int index = 0; index < storagePorts.size(); index++) {
            nodes.add(new Cassandra(parent, index, storagePorts));
            nodes.get(index).start();
        }
        return nodes;
    }

    private Cassandra(Path parent, int index, List<Integer> storagePorts, String... settings) throws IOException {
        super("cassandra", parent);
        String seeds = storagePorts.stream().map(seed -> "127.0.0.1:" + seed).collect(Collectors.joining(","));
        Files.writeString(folder.resolve("cassandra.yaml"), """
                cluster_name: test
                num_tokens: 1
                initial_token: %s
                partitioner: org.apache.cassandra.dht.Murmur3Partitioner
                endpoint_snitch: SimpleSnitch
                commitlog_sync: batch
                listen_address: 127.0.0.1
                rpc_address: 127.0.0.1
                storage_port: %s
                native_transport_port: %s
                seed_provider:
                  - class_name: org.apache.cassandra.locator.SimpleSeedProvider
                    parameters: [{seeds: "%s"}]
                %s
                """.formatted(
                index * (Long.MAX_VALUE / 3 * 2), storagePorts.get(index), port, seeds, String.join("\n", settings)));
        Files.writeString(folder.resolve("logback.xml"), """
                <configuration>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender"><encoder><pattern>%level %msg%n</pattern></encoder></appender>
                  <root level="INFO"><appender-ref ref="out"/></root>
                </configuration>
                """);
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
                "-Dcassandra.superuser_setup_delay_ms=0",
                "-Dcassandra.ring_delay_ms=2000",
                "-Dcassandra.skip_wait_for_gossip_to_settle=0"));
        OPENED.forEach(name -> arguments.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        arguments.add("org.apache.cassandra.service.CassandraDaemon");
        launch(arguments);
        awaitOutput("Startup complete");
    }

    /** Kills it, and starts it with the same data for clients at another loopback address. */
    public void moveTo(String loopback) throws IOException {
        close();
        Path settings = folder.resolve("cassandra.yaml");
        Files.writeString(
                settings, Files.readString(settings).replace("rpc_address: " + host, "rpc_address: " + loopback));
        host = loopback;
        start();
    }

    public String address() {
        return host + ":" + port;
    }

    public InetSocketAddress socketAddress() {
        return new InetSocketAddress(host, port);
    }
}
