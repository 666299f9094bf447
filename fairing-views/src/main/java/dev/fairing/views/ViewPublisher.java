package dev.fairing.views;

import dev.fairing.content.coding.Coding;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/**
 * Publishes views to a Kafka topic, checked and compressed. Any thread may use it. Each method returns once the brokers
 * have the record, or throws {@link ViewException}.
 */
public final class ViewPublisher implements AutoCloseable {
    private static final Map<String, String> DEFAULTS = Map.of(
            "linger.ms", "0", "max.block.ms", "5000", "request.timeout.ms", "5000", "delivery.timeout.ms", "10000");

    private final Topic topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private volatile boolean topicExists;

    /**
     * Makes a publisher. The topic is created, compacted, if it is missing.
     *
     * @param settings Kafka's own, such as those of security
     */
    public ViewPublisher(String bootstrapServers, String topic, Map<String, String> settings) {
        this(new Topic(bootstrapServers, topic, Map.copyOf(settings)));
    }

    ViewPublisher(Topic topic) {
        this.topic = topic;
        try {
            producer = new KafkaProducer<>(
                    topic.clientSettings(DEFAULTS, Map.of("acks", "all")),
                    new ByteArraySerializer(),
                    new ByteArraySerializer());
        } catch (KafkaException e) {
            throw new ViewException(400, "Cannot use Kafka at " + topic.servers(), e);
        }
    }

    /** Replaces the view of a key with a JSON text in UTF-8. */
    public void publish(String key, byte[] json) {
        send(key, Coding.GZIP.encode(Inputs.json(json), Coding.Effort.EACH_UPDATE));
    }

    /** Deletes the view of a key, if there is one. */
    public void delete(String key) {
        send(key, null);
    }

    RecordMetadata send(String key, byte @Nullable [] gzip) {
        Inputs.key(key);
        try {
            if (!topicExists) {
                try (Admin admin = topic.admin()) {
                    topic.createIfMissing(admin);
                }
                topicExists = true;
            }
            return producer.send(TopicRecords.encode(topic.name(), key, gzip)).get();
        } catch (ExecutionException | KafkaException e) {
            throw e.getCause() instanceof RecordTooLargeException
                    ? new ViewException(
                            413,
                            "Even compressed, the view is too large for Kafka. Raise max.request.size and the topic's max.message.bytes",
                            e)
                    : new ViewException(503, "Kafka at " + topic.servers() + " has not confirmed the view", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ViewException(503, "Interrupted before Kafka confirmed the view");
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ofSeconds(Topic.PATIENCE_SECONDS));
    }
}
