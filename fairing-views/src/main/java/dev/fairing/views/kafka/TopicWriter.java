package dev.fairing.views.kafka;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fairing.views.document.Inputs;
import dev.fairing.views.document.ViewFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Sends records to the topic. Any thread may use it. It connects when it is first needed, as most servers only read. */
public final class TopicWriter implements AutoCloseable {
    private static final Map<String, String> DEFAULTS = Map.of(
            "linger.ms", "0", "max.block.ms", "5000", "request.timeout.ms", "5000", "delivery.timeout.ms", "10000");
    /** A broker makes a missing topic for a producer, but does not compact it. So this is checked again so often. */
    private static final long CHECK_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Topic topic;
    private @Nullable KafkaProducer<byte[], byte[]> producer;
    private @Nullable Admin admin;
    private boolean closed;
    private volatile long nextCheck = System.nanoTime();

    public TopicWriter(Topic topic) {
        this.topic = topic;
    }

    /** Makes the producer now, so that wrong settings fail now. */
    public void open() {
        producer();
    }

    private synchronized KafkaProducer<byte[], byte[]> producer() {
        if (closed) {
            throw new IllegalStateException("It has been closed");
        }
        try {
            if (producer == null) {
                producer = new KafkaProducer<>(
                        topic.clientSettings(DEFAULTS, Map.of("acks", "all")),
                        new ByteArraySerializer(),
                        new ByteArraySerializer());
            }
            return producer;
        } catch (KafkaException e) {
            throw topic.unusable(e);
        }
    }

    private synchronized Admin admin() {
        if (admin == null) {
            admin = topic.admin();
        }
        return admin;
    }

    /** Returns once the brokers have the record. Null deletes. */
    public RecordMetadata send(String key, byte @Nullable [] gzip) {
        Inputs.key(key);
        return sending(used -> {
            RecordMetadata written =
                    used.send(TopicRecords.encode(topic.name(), key, gzip)).get();
            if (gzip == null) {
                // The producer's own list of partitions can be minutes old.
                IntStream others = IntStream.range(
                                0, topic.describe(admin()).partitions().size())
                        .filter(partition -> partition != written.partition());
                copy(used, key, MILLISECONDS.toMicros(written.timestamp()), others);
            }
            return written;
        });
    }

    /** Repeats a deletion of that version in other partitions, and returns once the brokers have the records. */
    void copyTombstone(String key, long version, IntStream partitions) {
        sending(used -> copy(used, key, version, partitions));
    }

    private int copy(KafkaProducer<byte[], byte[]> used, String key, long version, IntStream partitions)
            throws ExecutionException, InterruptedException {
        List<Future<RecordMetadata>> copies = partitions
                .mapToObj(partition -> used.send(TopicRecords.copyOfTombstone(topic.name(), partition, key, version)))
                .toList();
        for (Future<RecordMetadata> copy : copies) {
            copy.get();
        }
        return copies.size();
    }

    private interface Sending<T> {
        T with(KafkaProducer<byte[], byte[]> producer) throws ExecutionException, InterruptedException;
    }

    private <T> T sending(Sending<T> work) {
        KafkaProducer<byte[], byte[]> used = producer();
        try {
            if (System.nanoTime() - nextCheck >= 0) {
                topic.createIfMissing(admin());
                TopicSettings.requireLasting(topic.name(), admin());
                nextCheck = System.nanoTime() + CHECK_NANOS;
            }
            return work.with(used);
        } catch (ExecutionException | KafkaException | IllegalStateException e) {
            ViewFailure failure = topic.explain("Kafka at " + topic.servers() + " has not confirmed the view", e);
            if (failure.status() == 502) {
                discard(used);
            }
            throw failure;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ViewFailure(503, "Interrupted before Kafka confirmed the view");
        }
    }

    /** The topic is gone. An open producer would go on asking the brokers about it, and so have them make it. */
    synchronized void forgetTopic() {
        nextCheck = System.nanoTime();
        if (producer != null) {
            discard(producer);
        }
    }

    /** A producer whose login or permission was refused can stay broken after that is mended. */
    @SuppressWarnings("ReferenceEquality")
    private synchronized void discard(KafkaProducer<byte[], byte[]> refused) {
        if (producer == refused) {
            producer = null;
            refused.close(Duration.ZERO);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (producer != null) {
            producer.close(Duration.ofSeconds(Topic.PATIENCE_SECONDS));
        }
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }
}
