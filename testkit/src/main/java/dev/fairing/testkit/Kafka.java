package dev.fairing.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One Kafka broker on loopback, with its default limits. */
public final class Kafka extends ChildServer {
    private static final String READY = "Kafka Server started";

    private final int port = Ports.free();

    public Kafka(Path parent) throws IOException {
        this(parent, "PLAINTEXT");
    }

    /** Clients speak the given security protocol, on the listener CLIENTS. Each setting is a line of server.properties. */
    public Kafka(Path parent, String protocol, String... settings) throws IOException {
        this(parent, 0, List.of(Ports.free()), protocol, settings);
        start();
    }

    /** Three brokers, each of which is also a controller. */
    public static List<Kafka> cluster(Path parent) throws IOException {
        List<Integer> controllers = List.of(Ports.free(), Ports.free(), Ports.free());
        List<Kafka> brokers = new ArrayList<>();
        for (int id = 0; id < controllers.size(); id++) {
            brokers.add(new Kafka(parent, id, controllers, "PLAINTEXT"));
            brokers.get(id).launch();
        }
        brokers.forEach(broker -> broker.awaitOutput(READY));
        return brokers;
    }

    private Kafka(Path parent, int id, List<Integer> controllers, String protocol, String... settings)
            throws IOException {
        super("kafka", parent);
        String voters = IntStream.range(0, controllers.size())
                .mapToObj(each -> each + "@127.0.0.1:" + controllers.get(each))
                .collect(Collectors.joining(","));
        Files.writeString(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=%s
                controller.quorum.voters=%s
                listeners=CLIENTS://127.0.0.1:%s,BROKERS://127.0.0.1:%s,CONTROLLER://127.0.0.1:%s
                listener.security.protocol.map=CLIENTS:%s,BROKERS:PLAINTEXT,CONTROLLER:PLAINTEXT
                inter.broker.listener.name=BROKERS
                controller.listener.names=CONTROLLER
                log.dirs=data
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                log.cleaner.dedupe.buffer.size=8388608
                log.cleaner.backoff.ms=100
                broker.session.timeout.ms=4000
                broker.heartbeat.interval.ms=500
                %s
                """.formatted(
                        id, voters, port, Ports.free(), controllers.get(id), protocol, String.join("\n", settings)));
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
    }

    public void start() throws IOException {
        launch();
        awaitOutput(READY);
    }

    private void launch() throws IOException {
        launch(List.of("kafka.Kafka", "server.properties"));
    }

    public String address() {
        return "127.0.0.1:" + port;
    }
}
