package dev.fairing.views.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fairing.views.document.View;
import dev.fairing.views.document.ViewFailure;
import dev.fairing.views.store.Outage;
import dev.fairing.views.store.Position;
import dev.fairing.views.store.Store;
import dev.fairing.views.store.Threads;
import dev.fairing.views.store.Version;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows every partition of the topic into the store, on one thread, and writes through it.
 *
 * <p>A record's version is its timestamp, raised to pass that of the record before it. So within a partition the log's
 * order decides, as it does for compaction, and between partitions time does.
 */
public final class TopicReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Outage.LOGGER);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final long CHECKPOINT_NANOS = SECONDS.toNanos(1);
    private static final Map<String, String> REQUIRED = Map.of(
            "isolation.level",
            "read_committed",
            "enable.auto.commit",
            "false",
            "auto.offset.reset",
            "earliest",
            "allow.auto.create.topics",
            "false");
    private static final long PROVEN_NANOS = SECONDS.toNanos(3);
    private static final long BACKDATED_MILLIS = 1_000;
    private static final long REPAIR_RETRY_NANOS = SECONDS.toNanos(5);
    private static final Position START = new Position(0, 0);

    private final Topic topic;
    private final Store store;
    private final Function<byte[], View> parser;
    private final TopicWriter writer;
    private final TopicWatcher watcher;
    private final Outage outage = new Outage("Reading the topic");
    private final Thread thread = Threads.daemon("views-reader", this::run);
    private final Map<Integer, Position> positions = new ConcurrentHashMap<>();
    private final AtomicLong badRecords = new AtomicLong();
    /** Null where a durable copy remembers each deletion for ever. */
    private final @Nullable StrandedRecords stranded;

    private final Outage repairs = new Outage("Repeating deletions");
    private long nextRepair = System.nanoTime();

    private volatile String topicId = "";
    private volatile boolean caughtUp;
    private volatile boolean ready;

    public TopicReader(Topic topic, Store store, Function<byte[], View> parser) {
        this.topic = topic;
        this.store = store;
        this.parser = parser;
        this.stranded = store.remembersDeletions() ? null : new StrandedRecords();
        this.writer = new TopicWriter(topic);
        this.watcher = new TopicWatcher(topic, writer::forgetTopic);
        thread.start();
    }

    private void run() {
        try {
            while (true) {
                TopicWatcher.Shape shape = watcher.shape();
                try {
                    if (shape != null && store.isReady()) {
                        follow(shape);
                    }
                } catch (InterruptException closed) {
                    return;
                } catch (RuntimeException e) {
                    outage.began(topic.explain("Reading the topic " + topic.name() + " failed", e));
                    Thread.sleep(1_000);
                }
                Thread.sleep(50);
            }
        } catch (InterruptedException closed) {
            // Nothing is left to do.
        }
    }

    /** Returns when the topic has gained partitions or been made anew. */
    private void follow(TopicWatcher.Shape shape) throws InterruptedException {
        if (!shape.id().equals(topicId)) {
            begin(shape.id());
        }
        Set<TopicPartition> partitions = shape.ends().keySet();
        Map<Integer, Position> reported = Map.copyOf(positions);
        long opened = System.nanoTime();
        long nextReport = opened;
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                topic.clientSettings(Map.of(), REQUIRED), new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(partitions);
            // Offset 0 may be gone, and the consumer then goes to the earliest.
            partitions.forEach(partition ->
                    consumer.seek(partition, positionOf(partition.partition()).offset()));
            for (TopicWatcher.Shape now = shape;
                    now.id().equals(shape.id()) && now.ends().size() == partitions.size();
                    now = requireNonNull(watcher.shape())) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
                if (hasBackdated(records) && !watcher.currentId().equals(topicId)) {
                    return;
                }
                apply(records, consumer, partitions);
                caughtUp |= lag(shape) == 0;
                ready |= caughtUp;
                // A new consumer finds nothing for a moment, even if it is about to be refused.
                if (!records.isEmpty() || (lag(now) == 0 && System.nanoTime() - opened > PROVEN_NANOS)) {
                    outage.ended();
                }
                if (records.isEmpty() && lag(now) == 0) {
                    repairDeletions();
                }
                if (System.nanoTime() - nextReport >= 0 && !reported.equals(positions)) {
                    reported = Map.copyOf(positions);
                    store.reached(topicId, reported);
                    nextReport = System.nanoTime() + CHECKPOINT_NANOS;
                }
            }
        }
    }

    private void repairDeletions() {
        if (stranded == null || System.nanoTime() - nextRepair < 0) {
            return;
        }
        try {
            stranded.repair(writer::copyTombstone);
            repairs.ended();
        } catch (ViewFailure failure) {
            nextRepair = System.nanoTime() + REPAIR_RETRY_NANOS;
            repairs.began(new ViewFailure(
                    failure.status(),
                    "A deleted view still has a record in another partition, and would come back. Deleting it there failed",
                    failure));
        }
    }

    private void begin(String id) {
        caughtUp = false;
        if (stranded != null) {
            stranded.clear();
        }
        Map<Integer, Position> saved = store.begin(id);
        if (!topicId.isEmpty()) {
            LOG.warn("The topic {} has been deleted and made again. It is now read from its start", topic.name());
        }
        synchronized (this) {
            positions.clear();
            positions.putAll(saved);
            topicId = id;
        }
    }

    /**
     * The consumer goes on into a topic that was made again, up to a second before the watcher notices. A record there
     * with an old timestamp must not have its version raised by the records of the old topic.
     */
    private boolean hasBackdated(ConsumerRecords<byte[], byte[]> records) {
        return StreamSupport.stream(records.spliterator(), false)
                .anyMatch(record -> MILLISECONDS.toMicros(record.timestamp() + BACKDATED_MILLIS)
                        < positionOf(record.partition()).version());
    }

    private void apply(
            ConsumerRecords<byte[], byte[]> records,
            KafkaConsumer<byte[], byte[]> consumer,
            Set<TopicPartition> partitions)
            throws InterruptedException {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            apply(record);
        }
        // Transaction markers and aborted records move the position, and yield nothing.
        for (TopicPartition partition : partitions) {
            try {
                positions.put(
                        partition.partition(),
                        new Position(
                                consumer.position(partition, Duration.ZERO),
                                positionOf(partition.partition()).version()));
            } catch (org.apache.kafka.common.errors.TimeoutException leaderUnknown) {
                // The next poll asks again.
            }
        }
    }

    private void apply(ConsumerRecord<byte[], byte[]> record) throws InterruptedException {
        long version = Math.max(
                MILLISECONDS.toMicros(record.timestamp()),
                positionOf(record.partition()).version() + 1);
        try {
            String key = TopicRecords.key(record);
            byte[] json = TopicRecords.json(record);
            // A copy of a tombstone must not outrank a view that was published just after the deletion.
            long number = TopicRecords.copiedVersion(record).orElse(version);
            store.follow(key, new Version(number, json == null ? null : parser.apply(json)));
            if (stranded != null) {
                stranded.note(key, record.partition(), number, json == null);
            }
        } catch (ViewFailure | UncheckedIOException bad) {
            badRecords.incrementAndGet();
            LOG.warn(
                    "Skipping the record at offset {} of {}-{}. {}",
                    record.offset(),
                    record.topic(),
                    record.partition(),
                    String.valueOf(bad.getMessage()).replaceAll("\\p{Cntrl}", "?"));
        }
        synchronized (this) {
            positions.put(record.partition(), new Position(record.offset() + 1, version));
            notifyAll();
        }
    }

    private Position positionOf(int partition) {
        return positions.getOrDefault(partition, START);
    }

    private long lag(TopicWatcher.@Nullable Shape shape) {
        return shape == null
                ? 0
                : shape.ends().entrySet().stream()
                        .mapToLong(end -> Math.max(
                                0,
                                end.getValue()
                                        - positionOf(end.getKey().partition()).offset()))
                        .sum();
    }

    /** Publishes, and returns once this server has read the record back. */
    public void write(String key, @Nullable View view) {
        String idBefore = topicId;
        Map<Integer, Position> before = Map.copyOf(positions);
        RecordMetadata written =
                writer.send(key, view == null ? null : view.whole().gzip());
        // An offset that was already read belongs to a topic that has replaced the one that this server follows.
        boolean remade = written.offset()
                < before.getOrDefault(written.partition(), START).offset();
        long deadline = System.nanoTime() + SECONDS.toNanos(Topic.PATIENCE_SECONDS);
        synchronized (this) {
            try {
                while ((remade && topicId.equals(idBefore))
                        || (ready && !caughtUp)
                        || positionOf(written.partition()).offset() <= written.offset()) {
                    if (System.nanoTime() - deadline >= 0) {
                        throw new ViewFailure(503, "The view is published, but this server has not read it back yet");
                    }
                    wait(100);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new ViewFailure(503, "The view is published, but the wait for it was interrupted");
            }
        }
    }

    /** Completes once the brokers have first been asked, with the reason if the topic cannot hold views. */
    public CompletableFuture<Optional<ViewFailure>> firstLook() {
        return watcher.firstLook();
    }

    /** Whether it has read to where the topic ended when it began with it. A topic that is made again begins anew. */
    public boolean isCaughtUp() {
        return caughtUp;
    }

    /** Whether it has ever caught up. */
    public boolean isReady() {
        return ready;
    }

    public Optional<String> fault() {
        return thread.isAlive()
                ? outage.fault().or(watcher::fault).or(repairs::fault)
                : Optional.of("The topic's reader has died");
    }

    public Map<String, LongSupplier> meters() {
        return Map.of("kafka.lag", () -> lag(watcher.shape()), "kafka.bad.records", badRecords::get);
    }

    @Override
    public void close() {
        thread.interrupt();
        watcher.close();
        writer.close();
    }
}
