package dev.fairing.views.cassandra;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the durable copy is.
 *
 * @param driverFile a file of the driver's own settings, which come before ours
 * @param fedByTopic whether its versions come from Kafka, and so can have old timestamps
 */
public record CassandraSettings(
        List<InetSocketAddress> nodes,
        String keyspace,
        @Nullable Path driverFile,
        boolean fedByTopic) {}
