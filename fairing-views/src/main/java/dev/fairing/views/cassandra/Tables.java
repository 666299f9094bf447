package dev.fairing.views.cassandra;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Makes the keyspace and its tables. */
final class Tables {
    /** A write that changes nothing, since no view has a key with a control character. Its value is the timestamp. */
    static final String TRIAL_WRITE = "DELETE FROM %s.views USING TIMESTAMP ? WHERE key = '\ttrial'";

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration SCHEMA_DELAY = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final int MOST_REPLICAS = 3;
    static final Map<String, String> COLUMNS = Map.of(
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
}
