package dev.fairing.views.cassandra;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import dev.fairing.core.exchange.Causes;
import dev.fairing.views.store.Outage;
import dev.fairing.views.store.Version;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the keyspace and its tables, and checks that they take the writes of views. */
final class Tables {
    /** A write that changes nothing, since no view has a key with a control character. Its value is the timestamp. */
    static final String TRIAL_WRITE = "DELETE FROM %s.views USING TIMESTAMP ? WHERE key = '\ttrial'";

    private static final Logger LOG = LoggerFactory.getLogger(Outage.LOGGER);
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration SCHEMA_DELAY = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final int MOST_REPLICAS = 3;
    private static final Map<String, String> COLUMNS = Map.of(
            "views",
            "key text PRIMARY KEY, record blob",
            "checkpoints",
            "topic_id text, part int, next_offset bigint, version bigint, PRIMARY KEY (topic_id, part)");

    private Tables() {}

    /** What exists is not created again, so a role with no such permission can use tables that were made for it. */
    static void createMissing(CqlSession session, String keyspace) {
        var existing = session.getMetadata().getKeyspace(keyspace);
        List<String> statements = new ArrayList<>();
        if (existing.isEmpty()) {
            statements.add("CREATE KEYSPACE IF NOT EXISTS " + keyspace
                    + " WITH replication = {'class': 'NetworkTopologyStrategy', " + replicas(session) + "}");
        }
        COLUMNS.forEach((table, columns) -> {
            if (existing.flatMap(found -> found.getTable(table)).isEmpty()) {
                String name = keyspace + "." + table;
                statements.add("CREATE TABLE IF NOT EXISTS " + name + " (" + columns + ") WITH ID = " + idOf(name));
            }
        });
        statements.forEach(statement -> whenSchemaArrives(
                session, SimpleStatement.newInstance(statement).setTimeout(PATIENCE)));
        session.getMetadata().getNodes().values().stream()
                .filter(node -> node.getOpenConnections() > 0)
                .forEach(node -> awaitTables(session, keyspace, node));
    }

    /** Another server may have made the tables a moment ago, and not every node knows them yet. */
    private static void awaitTables(CqlSession session, String keyspace, Node node) {
        try {
            for (String read : List.of(".views WHERE key = '-'", ".checkpoints WHERE topic_id = '-'")) {
                whenSchemaArrives(
                        session,
                        SimpleStatement.newInstance("SELECT * FROM " + keyspace + read)
                                .setConsistencyLevel(ConsistencyLevel.LOCAL_ONE)
                                .setNode(node));
            }
        } catch (DriverException e) {
            // One node's trouble must not keep this server from starting. Later statements report it.
        }
    }

    /** A node calls a statement invalid while it has not heard of its keyspace or table. */
    private static void whenSchemaArrives(CqlSession session, SimpleStatement statement) {
        long deadline = System.nanoTime() + SCHEMA_DELAY.toNanos();
        while (true) {
            try {
                session.execute(statement);
                return;
            } catch (InvalidQueryException unknown) {
                if (System.nanoTime() - deadline > 0) {
                    throw unknown;
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }

    /** Two nodes that make the same table at once would each choose a random id, and then disagree (CASSANDRA-10699). */
    private static UUID idOf(String table) {
        return UUID.nameUUIDFromBytes(("fairing:" + table.toLowerCase(Locale.ROOT)).getBytes(UTF_8));
    }

    private static String replicas(CqlSession session) {
        return session.getMetadata().getNodes().values().stream()
                .map(Node::getDatacenter)
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(centre -> centre.replace("'", "''"), Collectors.counting()))
                .entrySet()
                .stream()
                .map(centre -> "'" + centre.getKey() + "': " + Math.min(MOST_REPLICAS, centre.getValue()))
                .collect(Collectors.joining(", "));
    }

    /** A version's time is the timestamp of its write. Some services take no timestamps, or only those near now. */
    static void checkTimestamps(CqlSession session, CassandraSettings settings) {
        String write = TRIAL_WRITE.formatted(settings.keyspace());
        Optional<String> refusal = refusalOf(session, write, Version.now());
        if (refusal.isPresent()) {
            LOG.warn(
                    "Cassandra refuses a write with the present time as its timestamp, so no view can be stored. On Amazon Keyspaces, turn on client-side timestamps for the tables. It says: {}",
                    refusal.get());
        } else if (settings.fedByTopic()) {
            refusalOf(session, write, 1)
                    .ifPresent(why -> LOG.warn(
                            "Cassandra takes only timestamps near the present. It will refuse a view whose Kafka record is older, and health will name that view until it is published again. It says: {}",
                            why));
        }
    }

    private static Optional<String> refusalOf(CqlSession session, String write, long timestamp) {
        try {
            session.execute(write, timestamp);
            return Optional.empty();
        } catch (InvalidQueryException refused) {
            return Optional.of(Causes.rootMessage(refused));
        } catch (DriverException otherReason) {
            // A role may be allowed only to read, and an outage is reported where it matters.
            return Optional.empty();
        }
    }
}
