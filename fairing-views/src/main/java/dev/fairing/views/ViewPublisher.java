package dev.fairing.views;

import dev.fairing.content.coding.Coding;
import dev.fairing.views.document.Inputs;
import dev.fairing.views.document.ViewFailure;
import dev.fairing.views.kafka.Topic;
import dev.fairing.views.kafka.TopicWriter;
import java.util.Map;

/**
 * Publishes views to a Kafka topic, checked and compressed. Any thread may use it. Each method returns once the brokers
 * have the record, or throws {@link ViewException}.
 */
public final class ViewPublisher implements AutoCloseable {
    private final TopicWriter writer;

    /**
     * Makes a publisher. The topic is created, compacted, if it is missing.
     *
     * @param settings Kafka's own, such as those of security
     */
    public ViewPublisher(String bootstrapServers, String topic, Map<String, String> settings) {
        writer = new TopicWriter(new Topic(bootstrapServers, topic, Map.copyOf(settings)));
        translating(writer::open);
    }

    /** Replaces the view of a key with a JSON text in UTF-8. */
    public void publish(String key, byte[] json) {
        translating(() -> writer.send(key, Coding.GZIP.encode(Inputs.json(json), Coding.Effort.EACH_UPDATE)));
    }

    /** Deletes the view of a key, if there is one. */
    public void delete(String key) {
        translating(() -> writer.send(key, null));
    }

    private static void translating(Runnable action) {
        try {
            action.run();
        } catch (ViewFailure e) {
            throw new ViewException(e);
        }
    }

    @Override
    public void close() {
        writer.close();
    }
}
