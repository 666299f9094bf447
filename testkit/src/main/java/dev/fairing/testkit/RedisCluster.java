package dev.fairing.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A real Redis Cluster of three masters on loopback, to which more nodes can be added. */
public final class RedisCluster implements AutoCloseable {
    public static final int SLOTS = 16_384;

    private final Path folder;
    private final List<String> settings;
    private final List<Redis> nodes = new ArrayList<>();
    private final Map<Redis, Integer> busPorts = new HashMap<>();

    /** Each setting is a line of every node's redis.conf. */
    public RedisCluster(Path folder, String... settings) throws IOException {
        this.folder = folder;
        this.settings = List.of(settings);
        for (int i = 0; i < 3; i++) {
            join().call("CLUSTER ADDSLOTSRANGE " + i * SLOTS / 3 + " " + ((i + 1) * SLOTS / 3 - 1));
        }
        nodes.forEach(node -> node.awaitReply("CLUSTER INFO", "cluster_state:ok"));
    }

    /** Adds a node that has no slots. */
    public Redis join() throws IOException {
        int busPort = Ports.free();
        Redis node = Redis.start(folder, "cluster-enabled yes", "cluster-port " + busPort, String.join("\n", settings));
        nodes.forEach(other -> node.call("CLUSTER MEET 127.0.0.1 " + other.port() + " " + busPorts.get(other)));
        busPorts.put(node, busPort);
        nodes.add(node);
        return node;
    }

    /** Adds a replica, and waits until it has the master's data and every node knows of it. */
    public Redis addReplicaOf(Redis master) throws IOException {
        Redis replica = join();
        replica.awaitReply("CLUSTER REPLICATE " + idOf(master), "+OK\r\n+OK");
        replica.awaitReply("INFO replication", "master_link_status:up");
        nodes.forEach(node -> node.awaitReply("CLUSTER REPLICAS " + idOf(master), idOf(replica)));
        return replica;
    }

    public static String idOf(Redis node) {
        return node.call("CLUSTER MYID").lines().toList().get(1);
    }

    /** The nodes that run, the three first masters first. */
    public List<Redis> nodes() {
        return List.copyOf(nodes);
    }

    public void kill(Redis node) {
        nodes.remove(node);
        node.close();
    }

    @Override
    public void close() {
        nodes.forEach(Redis::close);
    }
}
