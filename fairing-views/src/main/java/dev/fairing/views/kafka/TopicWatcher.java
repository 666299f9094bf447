package dev.fairing.views.kafka;

import dev.fairing.views.document.ViewFailure;
import dev.fairing.views.store.Outage;
import dev.fairing.views.store.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Asks the brokers once a second where the topic ends, so that the reader never waits for that. */
@SuppressWarnings("FutureReturnValueIgnored")
final class TopicWatcher implements AutoCloseable {

    /** The id changes if the topic is made anew. The ends are those of committed records. */
    record Shape(String id, Map<TopicPartition, Long> ends) {}

    private final Topic topic;
    private final Admin admin;
    private final Runnable whenDeleted;
    private final Outage outage = new Outage("Kafka");
    private final TopicSettings settings;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> Threads.daemon("views-topic", task));
    private final CompletableFuture<Optional<ViewFailure>> firstLook = new CompletableFuture<>();

    private volatile @Nullable Shape shape;

    /** The action runs on the watcher's thread, each time that the topic is found deleted. */
    TopicWatcher(Topic topic, Runnable whenDeleted) {
        this.whenDeleted = whenDeleted;
        this.topic = topic;
        this.admin = topic.admin();
        this.settings = new TopicSettings(topic.name(), admin);
        Threads.everySecond(thread, this::look);
    }

    private void look() {
        try {
            // Not later: whoever deletes the topic may be about to make it again, with settings of their own.
            if (shape == null) {
                topic.createIfMissing(admin);
            }
            TopicDescription described = topic.describe(admin);
            if (shape == null) {
                TopicSettings.requireLasting(topic.name(), admin);
            }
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
            settings.check(described);
        } catch (ViewFailure unusable) {
            outage.began(unusable);
            firstLook.complete(Optional.of(unusable));
        } catch (ExecutionException | RuntimeException e) {
            if (shape != null && e.getCause() instanceof UnknownTopicOrPartitionException) {
                whenDeleted.run();
                outage.began(new ViewFailure(
                        502,
                        "The topic " + topic.name()
                                + " has been deleted. Its views are served until it is made again"));
            } else {
                outage.began(explain(e));
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
        firstLook.complete(Optional.empty());
    }

    /** Completes after the first attempt, with the reason if the topic cannot hold views. */
    CompletableFuture<Optional<ViewFailure>> firstLook() {
        return firstLook;
    }

    private ViewFailure explain(Exception failure) {
        String what = shape == null ? " has not answered yet. Check the address and security.protocol" : " failed";
        return topic.explain("Kafka at " + topic.servers() + what, failure);
    }

    /** Asks the brokers for the topic's id now, on the caller's thread. */
    String currentId() throws InterruptedException {
        try {
            return topic.describe(admin).topicId().toString();
        } catch (ExecutionException e) {
            throw explain(e);
        }
    }

    /** Null until the brokers have first answered. */
    @Nullable
    Shape shape() {
        return shape;
    }

    Optional<String> fault() {
        return outage.fault().or(settings::fault);
    }

    @Override
    public void close() {
        thread.shutdownNow();
        admin.close(Duration.ZERO);
    }
}
