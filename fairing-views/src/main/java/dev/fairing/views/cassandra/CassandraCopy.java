package dev.fairing.views.cassandra;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.Row;
import dev.fairing.views.document.Inputs;
import dev.fairing.views.document.Precondition;
import dev.fairing.views.document.View;
import dev.fairing.views.document.ViewFailure;
import dev.fairing.views.store.DurableCopy;
import dev.fairing.views.store.Position;
import dev.fairing.views.store.Version;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The durable copy in Cassandra. A version's number is its write timestamp, so Cassandra itself keeps the newest. A
 * deletion is a row too, as a Cassandra tombstone would in time be forgotten. docs/views.md has the format.
 */
public final class CassandraCopy implements DurableCopy {
    private static final byte FORMAT = 1;
    private static final String READ = "SELECT writetime(record), record FROM %s.views WHERE key = ?";
    /** How often a conditional write starts again when another one comes between its read and its write. */
    private static final int MOST_TRIES = 10;

    private final CassandraSession session;
    private final Function<byte[], View> parser;

    /** Returns at once, and connects in the background. */
    public CassandraCopy(CassandraSettings settings, Function<byte[], View> parser) {
        this.session = new CassandraSession(settings);
        this.parser = parser;
    }

    @Override
    public Version read(String key, Version known) {
        if (known.number() > 0 && numberOf(key) <= known.number()) {
            return known;
        }
        List<Row> rows = session.query(READ, key);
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
            throw new ViewFailure(503, "Its record has a format that needs a newer Fairing");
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
    public Map<String, ViewFailure> write(Map<String, Version> versions) {
        Map<String, CompletableFuture<?>> sent = new HashMap<>();
        versions.forEach((key, version) -> sent.put(
                key,
                session.update(
                        "INSERT INTO %s.views (key, record) VALUES (?, ?) USING TIMESTAMP ?",
                        key, encode(version.view()), version.number())));
        Map<String, ViewFailure> refused = new HashMap<>();
        sent.forEach((key, write) -> {
            try {
                write.join();
            } catch (CompletionException e) {
                ViewFailure failure = session.explain(e);
                if (!Failures.mayBeOfOneView(failure)) {
                    throw failure;
                }
                refused.put(key, failure);
            }
        });
        if (!refused.isEmpty()) {
            // A full disk or a missing table gives the same kind of error, but for any write.
            session.await(session.update(Tables.TRIAL_WRITE, Version.now()));
        }
        return refused;
    }

    /** A lightweight transaction, whose timestamp Cassandra chooses. */
    @Override
    public Version writeIf(String key, @Nullable View view, Precondition precondition) {
        ByteBuffer record = encode(view);
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            Row before = session.transact(READ, true, key);
            ByteBuffer expected = before == null ? null : before.getByteBuffer(1);
            if (precondition.isGiven()) {
                precondition.require(expected == null ? null : decode(expected.duplicate()));
            }
            // No record is empty, so the second condition always holds.
            Row outcome = precondition.isGiven()
                    ? session.transact(
                            "UPDATE %s.views SET record = ? WHERE key = ? IF record = ?", false, record, key, expected)
                    : session.transact(
                            "UPDATE %s.views SET record = ? WHERE key = ? IF record != 0x", false, record, key);
            if (requireNonNull(outcome).getBoolean("[applied]")) {
                return readBack(key, view, record, before);
            }
        }
        throw new ViewFailure(503, "Too many others are writing this view. Nothing was written");
    }

    private Version readBack(String key, @Nullable View view, ByteBuffer written, @Nullable Row before) {
        Row after = requireNonNull(session.transact(READ, true, key));
        ByteBuffer stored = requireNonNull(after.getByteBuffer(1));
        if (stored.equals(written)) {
            return new Version(after.getLong(0), view);
        } else if (before != null && before.getLong(0) == after.getLong(0)) {
            throw new ViewFailure(
                    503,
                    "The stored view has a timestamp in the future, and no transaction can replace it before then");
        }
        return new Version(after.getLong(0), decode(stored));
    }

    @Override
    public Map<Integer, Position> checkpoint(String topicId) {
        return session
                .query("SELECT part, next_offset, version FROM %s.checkpoints WHERE topic_id = ?", topicId)
                .stream()
                .collect(Collectors.toMap(row -> row.getInt(0), row -> new Position(row.getLong(1), row.getLong(2))));
    }

    /** A server that lags can move the checkpoint back. That is safe: a restart then reads some records again. */
    @Override
    public void checkpoint(String topicId, Map<Integer, Position> positions) {
        positions.entrySet().stream()
                .map(each -> session.update(
                        "INSERT INTO %s.checkpoints (topic_id, part, next_offset, version) VALUES (?, ?, ?, ?)",
                        topicId,
                        each.getKey(),
                        each.getValue().offset(),
                        each.getValue().version()))
                .toList()
                .forEach(session::await);
    }

    /** Completes after the first attempt to connect, with the reason if the tables cannot hold views. */
    public CompletableFuture<Optional<ViewFailure>> firstLook() {
        return session.firstLook;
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
