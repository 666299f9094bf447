package dev.fairing.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One Kafka broker on loopback, with its default limits. */
public final class Kafka extends ChildServer {
    private final int port = Ports.free();

    public Kafka(Path parent) throws IOException {
        super("kafka", parent);
        Files.writeString(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@127.0.0.1:%2$s
                listeners=PLAINTEXT://127.0.0.1:%1$s,CONTROLLER://127.0.0.1:%2$s
                controller.listener.names=CONTROLLER
                log.dirs=data
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                log.cleaner.dedupe.buffer.size=8388608
                broker.session.timeout.ms=4000
                broker.heartbeat.interval.ms=500
                """.formatted(port, Ports.free()));
        if (java(List.of(
                                "kafka.tools.StorageTool",
                                "format",
                                "-t",
                                "ZmFpcmluZy10ZXN0cy0wMQ",
                                "-c",
                                "server.properties"))
                        .onExit()
                        .join()
                        .exitValue()
                != 0) {
            throw new IOException(
                    "Kafka's storage could not be formatted:\n" + Files.readString(folder.resolve("output")));
        }
        start();
    }

    public void start() throws IOException {
        launch(List.of("kafka.Kafka", "server.properties"), "Kafka Server started");
    }

    public String address() {
        return "127.0.0.1:" + port;
    }
}
