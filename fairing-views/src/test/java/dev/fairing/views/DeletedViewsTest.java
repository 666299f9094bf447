package dev.fairing.views;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kafka alone, with keys that have records in more than one partition. */
@Tag("slow")
class DeletedViewsTest extends WithKafka {
    private static final List<String> KEYS = List.of("a", "b", "c", "d", "e", "f");

    private static final Map<String, String> COMPACT_AT_ONCE = Map.of(
            "cleanup.policy",
            "compact",
            "segment.ms",
            "50",
            "delete.retention.ms",
            "0",
            "min.cleanable.dirty.ratio",
            "0");

    private void growTo(int partitions) throws Exception {
        admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions)))
                .all()
                .get();
    }

    private void createCompactingAtOnce() throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1).configs(COMPACT_AT_ONCE)))
                .all()
                .get();
    }

    /** Kafka compacts only segments that are closed, which takes a later record. */
    private void awaitNoTombstones(int partitions) {
        List<TopicPartition> all = IntStream.range(0, partitions)
                .mapToObj(each -> new TopicPartition(topic, each))
                .toList();
        try (KafkaProducer<byte[], byte[]> fresh = producer(Map.of());
                KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                        Map.of("bootstrap.servers", kafka.address(), "fetch.max.wait.ms", "10"),
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer())) {
            consumer.assign(all);
            await().atMost(PATIENCE).until(() -> {
                for (TopicPartition each : all) {
                    fresh.send(record(each.partition(), System.currentTimeMillis(), "filler", "0"))
                            .get();
                }
                Map<TopicPartition, Long> ends = consumer.endOffsets(all);
                consumer.seekToBeginning(all);
                boolean none = true;
                while (all.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
                    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
                        none &= record.value() != null;
                    }
                }
                return none;
            });
        }
    }

    @Test
    void aViewThatFairingDeletesStaysDeletedWithNoServerRunning() throws Exception {
        createCompactingAtOnce();
        try (ViewPublisher publisher = new ViewPublisher(kafka.address(), topic, Map.of())) {
            KEYS.forEach(key -> publisher.publish(key, "1".getBytes(UTF_8)));
        }
        growTo(4);
        try (ViewPublisher publisher = new ViewPublisher(kafka.address(), topic, Map.of())) {
            KEYS.forEach(publisher::delete);
            publisher.publish("a", "2".getBytes(UTF_8));
        }
        awaitNoTombstones(4);
        try (Served served = new Served(following()).ready()) {
            assertThat(served.get("a")).isEqualTo("2");
            assertThat(KEYS.subList(1, KEYS.size())).map(served::get).containsOnly("status 404");
        }
    }

    @Test
    void aServerRepeatsTheDeletionOfAnotherProducer() throws Exception {
        create(1, "compact");
        send(k, "1");
        send(j, "1");
        growTo(2);
        try (KafkaProducer<byte[], byte[]> other = producer(Map.of())) {
            long later = System.currentTimeMillis() + 1;
            other.send(record(1, later, k, null)).get();
            other.send(record(1, later, j, null)).get();
            other.send(record(1, later + 1, j, "2")).get();
        }
        TopicPartition first = new TopicPartition(topic, 0);
        try (Served served = new Served(following()).ready()) {
            assertThat(List.of(served.get(k), served.get(j))).containsExactly("status 404", "2");
            await().atMost(PATIENCE)
                    .until(() -> admin.listOffsets(Map.of(first, OffsetSpec.latest()))
                                    .partitionResult(first)
                                    .get()
                                    .offset()
                            == 3);
        }
        admin.incrementalAlterConfigs(Map.of(
                        new ConfigResource(ConfigResource.Type.TOPIC, topic),
                        COMPACT_AT_ONCE.entrySet().stream()
                                .map(each -> new AlterConfigOp(
                                        new ConfigEntry(each.getKey(), each.getValue()), AlterConfigOp.OpType.SET))
                                .toList()))
                .all()
                .get();
        awaitNoTombstones(2);
        try (Served served = new Served(following()).ready()) {
            assertThat(List.of(served.get(k), served.get(j))).containsExactly("status 404", "2");
        }
    }

    @Test
    void theCopiesOfATombstoneNeverHideALaterView() throws Exception {
        create(3, "compact");
        // Every later record of that partition gets a version from the future.
        for (int partition : List.of(0, 1)) {
            producer.send(record(partition, System.currentTimeMillis() + 60_000, "early", "0"))
                    .get();
        }
        try (Served served = new Served(following()).ready()) {
            for (String key : KEYS) {
                assertThat(served.delete(key)).isEqualTo(204);
                served.put(key, "2");
            }
            await().atMost(PATIENCE).until(() -> served.meter("kafka.lag") == 0);
        }
        try (Served served = new Served(following()).ready()) {
            assertThat(KEYS).map(served::get).containsOnly("2");
        }
    }

    @Test
    void aTopicThatWouldLoseItsViewsStopsTheStartAndRefusesWrites() throws Exception {
        create(1, "delete");
        assertThatThrownBy(following()::start).hasMessageContainingAll("is not compacted", "Set that to compact");
        try (ViewPublisher publisher = new ViewPublisher(kafka.address(), topic, Map.of())) {
            assertThatThrownBy(() -> publisher.publish(k, "1".getBytes(UTF_8)))
                    .hasMessageContaining("is not compacted");
        }
    }

    @Test
    void aTopicThatFairingMakesKeepsItsTombstonesForMonths() throws Exception {
        new Served(following()).ready().close();
        ConfigResource made = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        assertThat(admin.describeConfigs(List.of(made))
                        .all()
                        .get()
                        .get(made)
                        .get("delete.retention.ms")
                        .value())
                .isEqualTo(Long.toString(Duration.ofDays(90).toMillis()));
    }
}
