package dev.fairing.views;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The durable copy in Cassandra. A version's number is its write timestamp, so Cassandra itself keeps the newest. A
 * deletion is a row too, as a Cassandra tombstone would in time be forgotten. docs/views.md has the format.
 */
final class CassandraCopy implements DurableCopy {
    private static final byte FORMAT = 1;

    private final CassandraSession session;
    private final Function<byte[], View> parser;

    CassandraCopy(CassandraSession session, Function<byte[], View> parser) {
        this.session = session;
        this.parser = parser;
    }

    @Override
    public Version read(String key, Version known) {
        if (known.number() > 0 && numberOf(key) <= known.number()) {
            return known;
        }
        List<Row> rows = session.query("SELECT writetime(record), record FROM %s.views WHERE key = ?", key);
        return rows.isEmpty()
                ? known
                : known.orNewer(new Version(
                        rows.get(0).getLong(0),
                        decode(requireNonNull(rows.get(0).getByteBuffer(1)))));
    }

    private @Nullable View decode(ByteBuffer cell) {
        byte[] record = new byte[cell.remaining()];
        cell.get(record);
        if (record.length == 0 || record[0] != FORMAT) {
            throw new ViewException(503, "Its record has a format that needs a newer Fairing");
        }
        return record.length == 1 ? null : parser.apply(Inputs.gunzip(record, 1));
    }

    private static ByteBuffer encode(@Nullable View view) {
        byte[] gzip = view == null ? new byte[0] : view.whole().gzip();
        return ByteBuffer.allocate(1 + gzip.length).put(FORMAT).put(gzip).flip();
    }

    @Override
    public long numberOf(String key) {
        return session.query("SELECT writetime(record) FROM %s.views WHERE key = ?", key).stream()
                .mapToLong(row -> row.getLong(0))
                .findFirst()
                .orElse(0);
    }

    @Override
    public void write(Map<String, Version> versions) {
        session.updateAll(
                "INSERT INTO %s.views (key, record) VALUES (?, ?) USING TIMESTAMP ?",
                versions.entrySet().stream()
                        .map(each -> List.<Object>of(
                                each.getKey(),
                                encode(each.getValue().view()),
                                each.getValue().number()))
                        .toList());
    }

    @Override
    public Map<Integer, Position> checkpoint(String topicId) {
        return session
                .query("SELECT part, next_offset, version FROM %s.checkpoints WHERE topic_id = ?", topicId)
                .stream()
                .collect(Collectors.toMap(row -> row.getInt(0), row -> new Position(row.getLong(1), row.getLong(2))));
    }

    /** The offset is the timestamp, so a server that lags cannot move the checkpoint back. */
    @Override
    public void checkpoint(String topicId, Map<Integer, Position> positions) {
        session.updateAll(
                "INSERT INTO %s.checkpoints (topic_id, part, next_offset, version) VALUES (?, ?, ?, ?) USING TIMESTAMP ?",
                positions.entrySet().stream()
                        .map(each -> List.<Object>of(
                                topicId,
                                each.getKey(),
                                each.getValue().offset(),
                                each.getValue().version(),
                                each.getValue().offset()))
                        .toList());
    }

    @Override
    public boolean hasConnected() {
        return session.hasConnected();
    }

    @Override
    public Optional<String> fault() {
        return session.fault();
    }

    @Override
    public void close() {
        session.close();
    }
}
