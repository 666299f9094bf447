package dev.fairing.views.cassandra;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import dev.fairing.core.exchange.Causes;
import dev.fairing.views.document.ViewFailure;
import dev.fairing.views.store.Outage;
import dev.fairing.views.store.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks that tables which somebody else may have made can hold views. */
final class TableChecks {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.LOGGER);
    /** The columns of {@link Tables#COLUMNS}, as {@link #describe} words them. A table may have further ones. */
    private static final Map<String, List<String>> NEEDED = Map.of(
            "views", List.of("key text key", "record blob"),
            "checkpoints", List.of("topic_id text key", "part int key", "next_offset bigint", "version bigint"));

    private TableChecks() {}

    /** @throws ViewFailure if a table that exists cannot store views, or would forget them */
    static void checkShapes(CqlSession session, CassandraSettings settings) {
        session.getMetadata()
                .getKeyspace(settings.keyspace())
                .ifPresent(keyspace -> NEEDED.forEach(
                        (name, columns) -> keyspace.getTable(name).ifPresent(table -> checkShape(table, columns))));
    }

    private static void checkShape(TableMetadata table, List<String> needed) {
        String name = table.getName().asInternal();
        String start = "Cassandra's table " + table.getKeyspace().asInternal() + "." + name;
        List<String> columns = table.getColumns().values().stream()
                .map(column -> describe(table, column))
                .toList();
        if (!columns.containsAll(needed)
                || !needed.containsAll(table.getPrimaryKey().stream()
                        .map(column -> describe(table, column))
                        .toList())) {
            throw new ViewFailure(
                    502,
                    start + " cannot hold views. It needs the columns (" + Tables.COLUMNS.get(name)
                            + "). Choose another keyspace");
        }
        if (table.getOptions().get(CqlIdentifier.fromInternal("default_time_to_live")) instanceof Integer seconds
                && seconds > 0) {
            throw new ViewFailure(
                    502,
                    start + " would forget views and deletions after " + seconds
                            + " s. Set its default_time_to_live to 0");
        }
    }

    private static String describe(TableMetadata table, ColumnMetadata column) {
        return column.getName().asInternal() + " " + column.getType().asCql(false, true)
                + (table.getPrimaryKey().contains(column) ? " key" : "");
    }

    /** A version's time is the timestamp of its write. Some services take no timestamps, or only those near now. */
    static void checkTimestamps(CqlSession session, CassandraSettings settings) {
        String write = Tables.TRIAL_WRITE.formatted(settings.keyspace());
        Optional<String> refusal = refusalOf(session, write, Version.now());
        if (refusal.isPresent()) {
            throw new ViewFailure(
                    502,
                    "Cassandra refuses a write with the present time as its timestamp, so no view can be stored. On Amazon Keyspaces, turn on client-side timestamps for the tables. It says: "
                            + refusal.get());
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
