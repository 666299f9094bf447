package dev.fairing.views;

import dev.fairing.views.cassandra.CassandraSettings;
import dev.fairing.views.document.Fields;
import dev.fairing.views.document.ViewFailure;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of {@link Views}. Kafka needs kafka-clients on the class path, and Cassandra its java-driver-core. */
public final class ViewsBuilder {
    /** The topic that is used unless another is named. */
    public static final String DEFAULT_TOPIC = "fairing-views";

    private static final int CASSANDRA_PORT = 9042;

    final Map<String, Fields> projections = new HashMap<>();
    long maxBytes = 256L << 20;

    @Nullable
    String kafka;

    String topic = DEFAULT_TOPIC;
    Map<String, String> kafkaConfig = Map.of();
    List<InetSocketAddress> cassandra = List.of();
    String keyspace = "fairing";

    @Nullable
    Path cassandraConfig;

    Duration maxAge = Duration.ofMinutes(5);
    boolean conditionalWrites;

    ViewsBuilder() {}

    /** The memory for views in all their codings; 256 MiB by default. It is direct memory, not heap. */
    public ViewsBuilder maxMemory(long bytes) {
        if (bytes < 1) {
            throw new IllegalArgumentException("maxMemory is " + bytes + ". It must be at least 1");
        }
        maxBytes = bytes;
        return this;
    }

    /** Stores beside each view one with only these fields, as in {@code "id,items.price"}. */
    public ViewsBuilder projection(String name, String fields) {
        try {
            projections.put(name, Fields.parse(fields));
        } catch (ViewFailure e) {
            throw new IllegalArgumentException("The projection " + name + " is '" + fields + "'. " + e.getMessage(), e);
        }
        return this;
    }

    /** Follows a topic on these brokers, and writes through it. */
    public ViewsBuilder kafka(String bootstrapServers) {
        kafka = bootstrapServers;
        return this;
    }

    /** The topic to follow, which is created, compacted, if it is missing. */
    public ViewsBuilder topic(String name) {
        topic = name;
        return this;
    }

    /** Kafka's own client settings, such as those of security. */
    public ViewsBuilder kafkaConfig(Map<String, String> settings) {
        kafkaConfig = Map.copyOf(settings);
        return this;
    }

    /** Keeps a durable copy on the cluster of these nodes, as in {@code "a:9042,b"}. Memory is then a cache. */
    public ViewsBuilder cassandra(String nodes) {
        cassandra = Stream.of(nodes.split(",", -1)).map(ViewsBuilder::node).toList();
        return this;
    }

    private static InetSocketAddress node(String text) {
        try {
            URI uri = new URI("//" + text.strip()).parseServerAuthority();
            return InetSocketAddress.createUnresolved(
                    uri.getHost(), uri.getPort() < 0 ? CASSANDRA_PORT : uri.getPort());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("The Cassandra node '" + text + "' is not like host or host:9042", e);
        }
    }

    /** The keyspace of the durable copy, which is created if it is missing; {@code fairing} by default. */
    public ViewsBuilder keyspace(String name) {
        if (!name.matches("[a-zA-Z]\\w{0,47}")) {
            throw new IllegalArgumentException(
                    "The keyspace is '" + name + "'. It must be a letter and up to 47 letters, digits or underscores");
        }
        keyspace = name;
        return this;
    }

    /** A file of the Cassandra driver's own settings, such as those of security. */
    public ViewsBuilder cassandraConfig(Path file) {
        cassandraConfig = file;
        return this;
    }

    /** How long a view is served from memory before Cassandra is asked for a newer one; five minutes by default. */
    public ViewsBuilder maxAge(Duration age) {
        if (age.isNegative() || age.toDays() > 36_500) {
            throw new IllegalArgumentException("maxAge is " + age + ". It must be from 0 to a hundred years");
        }
        maxAge = age;
        return this;
    }

    /**
     * Lets writes to Cassandra have preconditions, by making every write a lightweight transaction, which is slower. All
     * servers that write to the keyspace must have it. Views in memory alone need no such setting. Off by default.
     */
    public ViewsBuilder conditionalWrites(boolean wanted) {
        conditionalWrites = wanted;
        return this;
    }

    CassandraSettings cassandraSettings() {
        return new CassandraSettings(cassandra, keyspace, cassandraConfig, kafka != null);
    }

    /**
     * Returns once Kafka and Cassandra have first answered or failed, or after ten seconds. One that is out of reach is tried
     * again in the background.
     *
     * @throws ViewException if the topic or the tables cannot hold views
     */
    public Views start() {
        if (conditionalWrites && kafka != null) {
            throw new IllegalArgumentException(
                    "Writes cannot be conditional with Kafka, which takes a record whatever came before it");
        }
        return new Views(this);
    }
}
