package dev.fairing.views;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the brokers once a second where the topic ends, so that the reader never waits for that. */
@SuppressWarnings("FutureReturnValueIgnored")
final class TopicWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Views.class);

    /** The id changes if the topic is made anew. The ends are those of committed records. */
    record Shape(String id, Map<TopicPartition, Long> ends) {}

    private final Topic topic;
    private final Admin admin;
    private final Outage outage = new Outage("Kafka");
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> Threads.daemon("views-topic", task));
    private volatile @Nullable Shape shape;

    TopicWatcher(Topic topic) {
        this.topic = topic;
        this.admin = topic.admin();
        Threads.everySecond(thread, this::look);
    }

    private void look() {
        try {
            boolean first = shape == null;
            if (first) {
                topic.createIfMissing(admin);
            }
            TopicDescription described = requireNonNull(admin.describeTopics(List.of(topic.name()))
                    .allTopicNames()
                    .get()
                    .get(topic.name()));
            Map<TopicPartition, OffsetSpec> latest = described.partitions().stream()
                    .collect(Collectors.toMap(
                            each -> new TopicPartition(topic.name(), each.partition()), each -> OffsetSpec.latest()));
            Map<TopicPartition, Long> ends = new HashMap<>();
            admin.listOffsets(latest, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                    .all()
                    .get()
                    .forEach((partition, end) -> ends.put(partition, end.offset()));
            shape = new Shape(described.topicId().toString(), ends);
            outage.ended();
            if (first) {
                warnUnlessCompacted();
            }
        } catch (ExecutionException | RuntimeException e) {
            outage.began(e);
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void warnUnlessCompacted() {
        admin.describeConfigs(List.of(new ConfigResource(ConfigResource.Type.TOPIC, topic.name())))
                .all()
                .thenApply(configs -> {
                    if (configs.values().stream()
                            .anyMatch(config -> !"compact"
                                    .equals(config.get("cleanup.policy").value()))) {
                        LOG.warn(
                                "The topic {} deletes old records, and with them views. Set its cleanup.policy to compact",
                                topic.name());
                    }
                    return configs;
                });
    }

    /** Null until the brokers have first answered. */
    @Nullable
    Shape shape() {
        return shape;
    }

    Optional<String> fault() {
        return outage.fault();
    }

    @Override
    public void close() {
        thread.shutdownNow();
        admin.close(Duration.ZERO);
    }
}
